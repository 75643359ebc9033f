# Word problems can be about anything, so patterns find their shape: quantities and a question.
name: math
description: Arithmetic, algebra, geometry, calculus and other mathematics
yields: true

triggers: [
  # Arithmetic and numbers
  math problem, math question, math homework, word problem, mental math, square root, cube root,
  sqrt, divided by, multiplied by, long division, quotient, numerator, denominator,
  improper fraction, mixed number, lowest terms, repeating decimal, factorize, factorise,
  factorization, common multiple, common factor, consecutive integers, real number, rational number,
  irrational number, complex number, two-digit number, three-digit number, scientific notation,
  significant figures, nearest tenth, nearest hundredth, to the power of, exponent, logarithm,
  natural log, number theory, place value, units digit, reciprocal of, simple interest,
  compound interest, cost price, times table, order of operations, pemdas, bodmas, composite number,
  ones digit, tens digit, nearest whole, nearest hundred, nearest thousand, maths problem,
  maths question, olympiad problem, compounded annually, compounded yearly, compounded monthly,
  数学题, 应用题, 算术, 口算题, 竖式, 算式, 简便计算, 简便运算, 四则运算, 等于几, 乘以, 被除数,
  的除数, 加减法, 乘除法, 平方根, 立方根, 根号, 是合数, 有理数, 无理数, 绝对值, 相反数, 两位数,
  三位数, 四位数, 真分数, 假分数, 带分数, 最简分数, 分母, 循环小数, 科学记数法, 几分之几, 百分之几,
  鸡兔同笼, 奥数, 百分数, 个位数, 十位数, 为实数, 实数根, 正实数, 整式, 分式, 根式, 等式,
  最小正周期, 约分, 通分, 的倒数是, 化成小数, 化成分数, 最简比, 比例尺, 找规律, 脱式,
  # Algebra and analysis
  solve for x, quadratic, linear equation, differential equation, simultaneous equations,
  system of equations, solve the equation, polynomial, binomial, trinomial, discriminant, asymptote,
  y-intercept, x-intercept, parabola, hyperbola, arithmetic sequence, geometric sequence,
  arithmetic progression, geometric progression, geometric series, power series, taylor series,
  maclaurin, fourier series, fourier transform, laplace transform, derivative of,
  partial derivative, antiderivative, integral of, definite integral, indefinite integral,
  double integral, integration by parts, chain rule, eigenvalue, eigenvector, dot product,
  cross product, vector space, linearly independent, inverse matrix, orthogonal, abelian,
  isomorphic, homomorphism, bijection, injective, surjective, lemma, proof by induction, algebra,
  algebraic, calculus, precalculus, arithmetic, coefficient of x, local maximum, local minimum,
  inflection point, tangent line, matrix determinant, identity matrix, topological space,
  metric space, subgroup, cyclic group, quotient ring, galois, hausdorff, homeomorphic, riemann,
  lebesgue, cauchy, hilbert space, banach, differentiable, integrable, uniformly continuous,
  supremum, infimum, linear map, linear transformation, diagonalizable, jacobian,
  monotonic function, diophantine, pigeonhole, countably, l'hopital, completing the square,
  方程, 不等式, 多项式, 单项式, 二项式, 线性代数, 代数式, 因式, 化简, 未知数, 判别式, 一次函数,
  二次函数, 反比例, 正比例, 指数函数, 对数函数, 幂函数, 三角函数, 奇函数, 偶函数, 反函数, 已知函数,
  定义域, 值域, 单调递增, 单调递减, 取值范围, 的解集, 数列, 通项公式, 的导数, 偏导数, 阶导数,
  导函数, 求导, 微积分, 定积分, 重积分, 求极限, 泰勒展开, 傅里叶, 拉格朗日, 行列式, 特征值,
  特征向量, 逆矩阵, 数轴, 的极限是, 函数极限, 求积分, 无穷小, 幂级数, 敛散, 解析式, 矩阵的,
  线性无关, 奇偶性, 单调性, 单调区间, 增函数, 减函数, 极值, 真子集, 充要条件, 必要不充分,
  充分不必要, 程序框图, 虚部, 共轭, 线性相关, 线性变换, 可导, 洛必达, 柯西, 数学归纳法, 代入法,
  消元法, 配方法, 换元法,
  # Geometry, probability and statistics
  hypotenuse, pythagorean, isosceles, equilateral, right triangle, parallelogram, trapezoid,
  trapezium, rhombus, quadrilateral, polygon, perpendicular, bisector, congruent, interior angle,
  circumference of a circle, area of a circle, area of a triangle, area of a rectangle,
  volume of a sphere, trigonometry, trigonometric, sine, cosine, radian, standard deviation,
  normal distribution, poisson distribution, random variable, conditional probability,
  expected value, confidence interval, p-value, z-score, null hypothesis, combinatorics,
  permutations and combinations, geometry, equiangular, collinear, inscribed, octagon, hexagon,
  tetrahedron, find the median, find the area, find the probability, equivalent fraction,
  equivalent ratio, circumcircle, incircle, orthocenter, supplementary angle, complementary angle,
  acute angle, obtuse angle, polyhedron, fair coin, fair die, fair dice, central limit,
  三角形, 四边形, 多边形, 长方形, 正方形, 梯形, 菱形, 扇形, 长方体, 正方体, 圆柱, 圆锥, 抛物线,
  双曲线, 离心率, 周长, 边长, 棱长, 表面积, 内角, 圆心角, 对角线, 平分线, 勾股, 正弦, 余弦, 斜率,
  圆周率, 的概率是, 的概率为, 排列组合, 平均数, 中位数, 方差, 标准差, 正态分布, 随机变量, 置信区间,
  几何题, 平面几何, 立体几何, 解析几何, 圆的面积, 面积公式, 体积公式, 内切圆, 外接圆, 四面体, 棱锥,
  棱柱, 线段, 直角坐标, 数学期望, 的众数, 切线方程, 渐近线, 二面角, 垂直平分, 二项分布, 分布列,
  种排法, 种选法,
  # As Taiwan says it. Traditional characters are folded, but not the words.
  的机率是, 的机率为, 求机率, 条件机率, 等差级数, 等比级数, 的微分, 矩阵相乘, 毕氏定理, 标准分解式,
]

# Programming exercises use these words too, so they weigh less than triggers.
skills: [
  subtract, multiplication, subtraction, divisible, divisor, factorial, prime number, prime factor,
  gcd, lcm, perfect square, positive integer, odd number, even number, modulo, natural number,
  whole number, absolute value, decimal point, theorem,
  余数, 整除, 乘积, 减法, 乘法, 阶乘, 质数, 素数, 因数, 公约数, 公倍数, 奇数, 偶数, 自然数, 正整数,
  倍数, 小数点, 四舍五入, 定理,
]

patterns:
  - name: a sum in signs
    regex: '[0-9(][\d.,)%!]{0,20}+ ?(?:[+*×÷^]|\*\*) ?[-(]?\d[\d.]{0,20}+(?!gb?\b|g[^a-z])(?: ?[-+*/×÷^] ?[\d.]{1,20}){0,8}'
    matches: [12 * 7]
    rejects: [8+256GB]
    timed: false
  - name: a sign of mathematics
    regex: '[√∫∑∠△≤≥≠π]'
    matches: [√2]
    rejects: [50%]
  # A minus or a slash needs more, or dates and telephone numbers would count.
  - name: a minus or a slash, with nothing else
    regex: |
      (?x) \A (?: (?:what\sis|what's|whats|how\smuch\sis|calculate|compute|evaluate)\s | 计算 | 算一?下 )?
      (?! \d{4}[-/]\d\d?[-/] | \d\d?/\d\d?/\d\d | 24/7 | 9/11 | \d{3}-\d{3,4}(?:-|$) )
      (?P<evidence> [-(]{0,3} \d[\d.,]{0,20} \)? \s?[-/x]\s? [\d(][-\d.,/() ]{0,60} )
      (?: [=?。 ]{0,4}\Z | (?:等于|是|得|=)(?:多少|几) )
    matches: [what is 100 / 4, 12 - 5]
    rejects: ['2024-11-15', 555-0100, 24/7]
    timed: false
  - name: a factorial, a remainder or a logarithm
    regex: '\A(?:\d{1,9}!|\d{1,20} ?% ?\d{1,20}|(?:log\d{0,2}|ln|exp)\([\d.]{1,20}\))[=? ]{0,3}\Z'
    matches: [5!, 17 % 5, ln(2)]
    rejects: [I got 5!]
    timed: false
  - name: digits and a word for the operation
    regex: '[0-9][\d.,]{0,20}+ ?(?:(?:plus|minus|times|over|mod|(?:%|percent) off?) \$?\d[\d.]{0,20}|squared|cubed|(?:加上?|减去?|乘|除以?) ?\d|的(?:平方|立方)|次方)'
    matches: [12 times 7, 3 的平方]
    rejects: [3 times a day]
    timed: false
  - name: a sum in words
    regex: '(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|teen|ty|hundred|thousand) (?:plus|minus|times|percent of) (?:\d|one|two|th[ir]|four|fort|fi[fv]|six|seven|eight|nine|ten|eleven|twe)[a-z]{0,8}'
    matches: [five plus six]
    rejects: [two times a week]
    timed: false
  - name: a sum in words, in Chinese
    regex: '[一二三四五六七八九十百千万](?:(?:加上?|减去?|乘|除以?)[一二两三四五六七八九十百千万]{1,8}(?:等于|是|得|$)|次方(?![案式法])|的[平立]方(?![米公]))'
    matches: [二十五乘四]
    rejects: [第二次方案, 十的平方米]
    timed: false
  - name: a division, in Chinese
    regex: '除以[\d一二三四五六七八九十]'
    matches: [总数除以三]
    rejects: [删除以下内容]
  - name: algebra
    regex: |
      (?sx) \A (?= [^-+=^(]*+ . )  # a quick way out for a query with no sign
      .*? (?P<evidence> [\dxyz)] \s? [-+] \s? \d{0,6} [a-z]? \)? \s? [=<>] \s? -?\d
          | \d[xyz] \s? [-+=] \s? \d | [a-z)] \^ [\d{(n] | [fg]\(x\) | y \s? = \s? -? \d{0,6} x )
    matches: [2x + 3 = 11, x^2]
    rejects: [the x-ray]
    timed: false
  - name: LaTeX
    regex: '\\(?:d?frac|binom|mathbb|infty|text\{|%|theta|alpha|begin\{|sqrt|times|div|cdots?|ldots|left|angle|triangle|overline|pi|sum|int|lim|[lg]eq|sin|cos|log|circ)'
    matches: [\frac12]
    rejects: [a\b]
  - name: a formula
    regex: '\$(?:[a-z]{1,3}|\d{1,9})\$|= ?\?'
    matches: [$x$, '7 = ?']
    rejects: [costs $5]
    timed: false
  - name: trigonometry
    regex: '(?:sin|cos|tan)(?<![a-z]{4})(?:\(?[\dθ]|[ (]?x\b)'
    matches: [sin x, differentiate cosx]
    rejects: [cousin x]
  # (?>…) never backtracks, which keeps it linear.
  - name: two quantities and a question, about someone else
    regex: |
      (?sx) \A (?= [^a-z]*+ . ) (?! (?:i|my|we)\b | .{0,600}\s(?:i|my|we|us)\b )
      (?> .{0,600}? (?: \d (?<!\d\d) (?! (?<=in\s[12])\d{3}\b ) \d*+ (?!g|-year)
          | \b (?: two | three | four | five | six | seven | eight | nine
          | ten | twelve | twenty | twice | half | dozen | double | triples? | each | every ) \b ) ){2}
      (?> .{0,600}? (?P<evidence>
          how\s (?: many | much | old | far | fast | tall | long\s (?:will|would|did|does) )
          | what (?:\sis|'s|\swas|\swill\sbe) \s (?:the|his|her|their) \s
            (?: total | sum | average | value | ratio | probability | difference )
          | what\s (?: percent | fraction | time\s (?:did|does|should|will) \s (?:he|she|they) )
          | calculate | find\sthe\s (?:total|number|value|sum) ) )
    matches: ['Ida had 26 figs and ate 14. How many are left?']
    rejects: ['I am 52 and ill for 4 days. How much aspirin?']
    timed: false
  - name: two quantities and a question, about someone else, in Chinese
    regex: |
      (?sx) \A (?= [^多几求算(]{0,900}+ . )
      (?! .{0,300}? (?: 我(?![国校市省]) | 本人 | 老板 | 房东 | 父母 | 孩子 | 宝宝 | 医生 | 住院
          | 怀孕 | 大概 | 一般 | 哪个好 | 能[要卖分退扣拿] | [药偷罚婚] ) )
      (?> .{0,300}? (?: (?<!\d) (?!\d{4}年) \d[\d.]*+ (?![月日号g])
          | [两三四五六七八九十][个只本人天次条张块辆支周分] | 一半 | 倍 | 平均 | 每 ) ){2}
      (?> .{0,300}? (?P<evidence>
          多少 | 多[大长远高重] | [,。]求(?![助解教]) | 请计算 | \([ ~]{0,12}\)
          | 几 (?<![了好这十于]几) (?![乎率]|[年天][了前后]) \w? ) )
    matches: [有5个梨，吃了3个，还剩几个]
    rejects: [我借出3万，他还了1万，还能要多少]
    timed: false

# People ask about their own doses, damages and budgets in the same shape, so there it is
# only a hint. So are the words that follow it.
hints:
  - name: two numbers and a question
    regex: '(?s)\A(?>\D{0,600}+\d++){2}.{0,600}?(?:how (?:many|much|old|far|long)|which of|多少|几(?![乎率]))'
    matches: ['I had 9, lost 2. How many now?']
    rejects: [how many are 9]
    timed: false
  - name: words of mathematics
    regex: 'equation|integer|fraction|percentage|ratio\b|probability|triangle|divide|multipl[yi]|整数|实数|概率|之和|向量|半径'
    matches: [a fraction]
    rejects: [a rational choice]

# Legal questions are full of amounts and end in "how much", too.
not_for: [
  数列表, 方程序, 文化简, 定理由, 定理解, 定理财, 方差异, 方差距, 元素数, 像素数, 基因数, 求导出,
  判刑, 量刑, 判多少, 判几年, 判多久, 起诉, 法院, 诉讼, 律师费, 离婚, 抚养费, 赔偿, 拆迁, 违约金,
  合法, 违法, 犯法, 欠条, 借条, 交警, 伤残, 工伤, 几级, 辞退, 补偿, 仲裁, 怎么办, 方程式赛车,
  一级方程式,
  律师, 立案, 报案, 报警, 判决, 拘留, 坐牢, 彩礼, 遗产, 赡养, 网贷, 高利贷, 催收, 误工费, 全责, 肇事,
  维权, 私了, 能赔, 该赔, 月息,
]

# Pasted code goes to Code, whatever it computes.
not_for_patterns:
  - name: pasted code
    regex: '```|printf?\(|console\.log|def \w{1,40}\(|; ?i\+\+|int [a-z]{1,9} ?='
    matches: [print(2 + 2)]
    rejects: [f(2) + 2]
    timed: false
  - name: asks for a program
    regex: '(?:write|create|implement) (?:me )?an? (?:[\w+#-]{1,20} ){0,2}(?:function (?:to|that|which)|program|script|method|class|loop|query)\b'
    matches: [write a program to add]
    rejects: [write a function of x]
    timed: false
  - name: in a language
    regex: '(?:in|using|with) (?:python|java|c\+\+|c#|sql)'
    matches: [add them in SQL]
    rejects: [a python of 3 m]
  - name: asks for a program, in Chinese
    regex: '编程(?:实现|求|计算|输出|解)|写[^，。]{0,8}(?:程序(?!框)|代码|脚本|个函数)|给定[^，。]{0,20}(?:数组|字符串|列表)|用 ?(?:python|java|c\+\+|c ?语言|js|sql|递归)'
    matches: [用递归求阶乘]
    rejects: [写出程序框图的结果]
    timed: false

examples:
  # Spoken arithmetic
  - what is seven plus five
  - what's 18 times 24
  - add 45 and 78
  - add up these numbers for me
  - multiply 13 by 9
  - divide 144 by 12
  - take 17 away from 60
  - what do you get if you double 350
  - what is the sum of 19 and 23
  - what's the product of six and eight
  - what is half of 90
  - what is a third of 240
  - what is two fifths of 35
  - what is 20 percent of 150
  - 12 is what percent of 48
  - what is the percentage increase from 40 to 55
  - how many times does 7 go into 91
  - what's the remainder when 100 is split by 7
  - find the average of 4, 9 and 14
  - round 3.456 to one decimal place
  - write 0.75 as a fraction
  - which is larger, 2/3 or 5/8
  - is 97 prime
  - what are the factors of 36
  - what is 2 raised to the 10th power
  - what is the log of 1000
  - calculate this for me
  - can you do a calculation
  - help me with some math
  - I need the answer to a sum
  - what does 15 less 8 equal
  - work out the compound interest on 2000 at 5% for 3 years
  - add nine and nineteen
  - what is eleven hundred minus forty
  - split 96 four ways
  - what is a 15 percent tip on a 60 dollar bill
  - can you do math
  - what is the total of 12, 30 and 58
  - what is a dozen times five
  - put these fractions and decimals in ascending order
  - what number is 15 more than 38
  - what comes next in the pattern 3, 7, 15, 31
  - order these numbers from least to greatest
  - write four hundred and six in digits
  - how many quarters make three and a half
  - increase 250 by 12 percent
  - what is 7 lots of 13
  - estimate the answer by rounding to the nearest ten
  # Word problems
  - Nora has 14 marbles and gives 5 to her brother. How many does she have left?
  - A baker sells muffins for $3 each. How much does he earn if he sells 48 of them?
  - There are 28 students in a class and a quarter of them are boys. How many girls are there?
  - A train travels 180 miles in 3 hours. What is its average speed?
  - Omar is twice as old as his sister. In 6 years their ages will total 33. How old is he now?
  - One pipe fills a tank in 4 hours and another in 6. How long do they take together?
  - A jacket costs $80 and is on sale at a 25% discount. What is the final price?
  - Lena reads 12 pages every day. How long will it take her to finish a 300-page book?
  - A farmer packs his eggs equally into boxes of six. How many boxes does he need for all of them?
  - Priya earns $15 an hour and works 8 hours a day, 5 days a week. How much does she make in a month?
  - His salary of $2000 rises by 10% each year. What will he be paid after two years?
  - A company has 120 employees and 30% of them work overtime. How many do not?
  - He bought three shirts and two hats and paid with a fifty. How much change did he get?
  - She spent half of her money on lunch and a third of the rest on a ticket. What did she start with?
  - The second tree is 4 feet taller than the first, and the third is three times as tall. Find their combined height.
  - Five friends share the cost of a pizza evenly. How much does each person pay?
  - The ratio of red to blue beads is 3 to 5. If there are 40 beads altogether, how many are red?
  - A shop buys a lamp for 60 and sells it at a profit of 15%. Find the selling price.
  - A bag weighs 7 pounds more than a box. Together they weigh 31 pounds. What is the weight of each?
  - Two cyclists start 90 km apart and ride towards each other. After how many minutes do they meet?
  - There were some birds on a fence. 9 flew away and 13 remained. How many were there at first?
  - How many liters of a 20% solution must be mixed with water to get 5 liters of a 12% solution?
  - If 6 workers can build a wall in 10 days, how many days would 4 workers need?
  - He scored 82, 91 and 77 on three tests. What must he score on the next to have a mean of 85?
  - A boat covers 24 km upstream in 4 hours. The speed of the current is
  - A sum of money amounts to 900 in 3 years. The rate of interest per annum is
  - A trader marks his goods 30% above cost and allows a discount of 10%. His gain percent is
  - A and B can do a piece of work in 12 days. B alone can finish it in
  - The average of 8 numbers is 21. If one is excluded the average becomes 19. The excluded number is
  - A train 150 m long crosses a pole in 9 seconds. Find its speed in km/hr.
  - A film starts at 7:40 pm and lasts 95 minutes. At what time does it end?
  - If the 3rd of May is a Tuesday, on which day of the week is the 28th?
  - Six teams each play every other team once. How many matches are played in the tournament?
  - Ann is heavier than Bo and Bo is heavier than Cy. Who is the lightest?
  - I am thinking of a number. If I triple it and add 4, I get 25. What is my number?
  - Three bells ring every 4, 6 and 10 seconds. When do they next ring together?
  - If the price rises by 10% and sales fall by 20%, by what percent does revenue change?
  - Which ratio is equivalent to 4:6? Choose the correct answer.
  - Ben had 52 stamps. He gave 18 to Joy and bought 9 more. How many stamps does Ben have now?
  - There are 9 roses in the vase. Sara put 6 more in. How many roses are there in all?
  - Maya picked 31 pears and Tim picked 14. How many more pears did Maya pick than Tim?
  - I bought 4 pens at $1.25 each and paid with a $10 bill. How much change should I get?
  - We have 96 cookies and put 8 in each bag. How many bags can we fill?
  - A school orders 15 buses with 42 seats each. If 590 children go on the trip, how many seats are empty?
  - Her wage went up from $12 to $15 an hour. By what percent did it increase?
  - A salesman is paid a base salary of $900 plus a 4% commission. How much does he earn on sales of $7,000?
  - An employee works 45 hours and gets double pay for each hour of overtime over 40. What does she earn that week?
  - Raj saves a fifth of his monthly income and spends the remaining 3,200. What is his salary?
  - A manager splits a $6,000 bonus among three workers in the ratio 1:2:3. How much does each get?
  - Jo runs 3 miles a day on weekdays and twice as far on Saturday. How many miles does she run per week?
  - A concert lasts 2 hours, including two breaks of 10 minutes. How many minutes of music are there?
  - A computer downloads a 600 MB file at 4 MB per second. How long does the program take to finish?
  - A machine makes 240 parts in 8 minutes. At this rate, how many will it make in an hour?
  - A cake needs 3 cups of sugar for 12 servings. How many cups are needed for 20?
  - Each of her 4 dogs eats 2 pounds of food a day. How many days will a 56-pound bag last?
  - A patient takes two 5 mg pills three times a day. How many milligrams is that in total over 2 weeks?
  - Adult tickets cost $9 and child tickets $4. A family paid $35 for 5 tickets. How many were adults?
  - A hotel charges $110 per night plus 10% tax. What is the total cost of a 3-night stay?
  - He borrows $1,200 and repays it in equal monthly installments of $75. How much does he still owe after a year?
  - A team won 18 of its 30 games and scored 4 points for each win. What percentage did it lose?
  - A town of 8,000 people grows by 5% a year. What will its population be in 3 years?
  - A garden is 12 m long and half as wide. How many meters of fence does she need to go around it?
  - A car uses 6 liters of fuel per 100 km. How far can it drive on the 45 liters remaining in the tank?
  - Eli spends 20 minutes on each of 6 chores and the rest of his 3 hours playing. How much time is left?
  - A pole casts a 12 foot shadow while a 5 foot boy casts a 3 foot one. How tall is the pole?
  - A jar holds 30 coins, all dimes and quarters, worth $5.10. Find the number of each.
  - Zoe collected 3 times as many cans as Max, who collected 5 fewer than Ali. How many did they collect altogether?
  - A club has 60 members. 35 play tennis, 28 play golf and 10 play both. How many play neither?
  - I use 3 cups of rice for 4 people. How many cups do I need for 10?
  - We walked 12 km in 3 hours. How far would we get in 7 hours at the same pace?
  - If I save $25 a week, how many weeks will it take me to reach $400?
  - My brother is 4 years older than me and our ages add up to 26. How old am I?
  - I have 48 sweets and share them among my 6 friends. How many does each of us get?
  - The ratio of their ages is 2:5, and after 8 years it will be 1:2. Their present ages are
  - how do I calculate a percentage change
  # School algebra and geometry
  - solve this equation
  - simplify the expression
  - expand the brackets and collect like terms
  - evaluate the expression when x is 3 and y is negative 2
  - find the value of x
  - solve the inequality and graph the solution
  - find the roots of the equation
  - find the slope of the line through two points
  - what is the domain and range of the function
  - find the minimum value of the function on the interval
  - what is the next term in the sequence 2, 6, 18
  - the sum of two numbers is 30 and their difference is 4
  - what is the smallest number that leaves a remainder of 1
  - how many integers between 1 and 500 are multiples of 3
  - what is the units digit of the product
  - which of the following numbers is the greatest
  - which of these fractions is equal to one half
  - how do I add fractions and decimals
  - find the area and perimeter of a rectangle with length 8 and width 5
  - what is the volume of a cylinder with radius 3 and height 10
  - a circle has a diameter of 14 cm, find its circumference
  - find the measure of the third angle of the triangle
  - what is the surface area of a cube with side 4
  - find the distance between the points and the coordinates of the midpoint
  - what is sin 30 degrees, and cos and tan
  - what is the formula for the volume of a cone
  - what is the value of pi
  # Probability and university mathematics
  - what is the probability of rolling two sixes with fair dice
  - a coin is tossed three times, what is the chance of at least one head
  - two balls are drawn at random from a bag without replacement
  - in how many different ways can 5 people be arranged in a row
  - how many combinations of 3 can be chosen from 10
  - find the mean, median, mode and variance of the data set
  - differentiate the function with respect to x
  - integrate x squared from 0 to 1
  - find the limit as n approaches infinity
  - does this series converge or diverge
  - find the determinant, rank and inverse of the matrix
  - prove that the sum of two odd numbers is even
  - show that every continuous function on a compact set is bounded
  - let G be a finite group and H a subgroup of order p
  - find a basis and the dimension of the subspace
  - how many subsets does a set with n elements have
  - explain what a derivative is in calculus
  - I am stuck on an algebra proof
  - help with my geometry exercise
  - what is the limit of this function
  - what is a matrix
  - explain integrals
  - vectors and angles
  - ratios, fractions and percentages
  - compute the remainder
  - determine all integers that satisfy the condition
  - what is the largest possible value
  - let a, b and c be real numbers such that their product is 1, and prove the inequality
  - find all pairs of integers x and y for which the expression is a square
  - is every closed and bounded set compact
  - why is every field a ring, and what is an ideal
  - give a counterexample to this statement about continuous functions
  - what is the intuition behind the definition of a limit
  - is this function even, odd, increasing or one-to-one
  - what is the kernel and image of this linear operator
  - how many edges does a complete graph on n vertices have
  - find the expectation and distribution of the sum of independent variables
  - how do I test whether two sample means differ significantly
  - suppose that 3y - 12 = 0, and let z be twice y

  # 口算
  - 三加五等于多少
  - 十二乘八是多少
  - 一百减三十七得几
  - 帮我算一下这几个数的和
  - 计算下面各题
  - 80 的百分之十五是多少
  - 240 的三分之一是多少
  - 0.6 化成分数和百分数
  - 比 35 多 18 的数是多少
  - 一个数的 3 倍比它大 24，求这个数
  - 9.11 和 9.9 哪个大
  - 从 1 加到 100 的和
  - 两个数的积是 48，商是 3，差是多少
  - 保留两位小数约是多少
  - 3.5 千米等于多少米
  - 原价 200 元打八折后是多少钱
  # 应用题
  - 小华有 15 个苹果，吃了 4 个，还剩几个？
  - 每盒装 6 支铅笔，9 盒一共有多少支？
  - 把 48 块糖平均分给 8 个小朋友，每人分到几块？
  - 五年级有学生 120 人，男生占五分之三，女生有多少人？
  - 一辆汽车每小时行 60 千米，从甲地到乙地需要几小时？
  - 甲乙两人同时从两地相向而行，经过多长时间相遇？
  - 一项工程甲队单独做 10 天完成，乙队 15 天完成，合作要几天？
  - 修一条路，第一天修了全长的四分之一，还剩 300 米，这条路长多少米？
  - 一本书看了 40 页，是没看的一半，这本书共有多少页？
  - 商店运来一批水果，卖出 35% 后还剩 130 千克，原来有多少千克？
  - 工厂原计划每天生产 80 个零件，实际每天多生产 20 个，可以提前几天？
  - 爸爸今年的年龄是儿子的 4 倍，几年后是 3 倍？
  - 一件商品进价 50 元，按两成利润定价，售价是多少元？
  - 存入银行 5000 元，年利率 3%，两年后可得利息多少元？
  - 王师傅每月工资 4000 元，涨了 10% 后是多少元？
  - 她每小时挣 20 美元，每周工作 30 小时，加班另算，一周能赚多少钱？
  - 他买了三件衬衫和两顶帽子，总共花了多少钱？
  - 果园里桃树比梨树少 25 棵，两种树各有多少棵？
  - 在路的一边每隔 5 米栽一棵树，两端都栽，至少需要多少棵？
  - 把盐溶在水中，求盐水的浓度
  - 照这样计算，剩下的够用几天？
  - 一根绳子长 36 米，剪成 4 米一段，要剪多少次？
  - 学校买来 96 本图书，平均每个班分多少本？
  - 去年产量是 800 吨，今年比去年增加两成，今年是多少吨？
  - 停车场里有汽车和三轮车共 20 辆，那么汽车有（ ）辆．
  - 买 3 支笔和 2 个本子共用 19 元，那么一支笔要（ ）元．
  - 盒子里有红球和白球各 6 个，至少取出几个才能保证颜色相同？
  - 从 4 件上衣和 3 条裤子中各选一件，共有（ ）种不同的搭配．
  - 某年 6 月 1 日是星期三，那么这一年 8 月 1 日是星期几？
  - 按这样的顺序重复排列下去，第 100 个是什么颜色？
  - 甲、乙、丙三人中只有一人说了真话，那么第一名是谁？
  - 全班 45 名同学参加测验，两道题都答对的有多少人？
  - 如果速度提高 20%，那么所用的时间比原来减少几分钟？
  - 剩下的正好是用去的 2 倍，原来一共有多少？
  - 用分层抽样的方法抽取样本，估计总体的频率
  - 请解答这道数学问题
  - 我有 30 元，买文具用去 12 元，又买了 2 本练习本，还剩多少元？
  - 妈妈买了 3 千克梨，每千克 6 元，付出 50 元，应找回多少元？
  - 树上有 18 只鸟，飞走了 7 只，又飞来 5 只，现在有几只？
  - 同学们做了 46 朵红花，黄花比红花多 9 朵，两种花一共多少朵？
  - 服装厂要加工 900 套衣服，已经做了 5 天，每天做 60 套，余下的 8 天完成，平均每天做多少套？
  - 某公司有职工 300 人，其中技术人员占 40%，比管理人员多多少人？
  - 一个车间 12 名工人 4 天生产 960 个零件，每人每天生产多少个？
  - 李叔叔月收入 6500 元，超过 5000 元的部分按 3% 纳税，他应缴税多少元？
  - 甲、乙两人合做一批活，共得工钱 1800 元，按 4 比 5 分配，甲分得多少元？
  - 老板以每箱 40 元购进 50 箱饮料，以每箱 55 元售出，可获利多少元？
  - 仓库有货物 120 吨，第一次运走 1/4，第二次运走 30%，还剩多少吨？
  - 一块地 6 公顷，共收小麦 42 吨，平均每公顷收多少吨？
  - 师生 186 人去春游，每辆车限乘 45 人，至少要租几辆车？
  - 门票成人每张 40 元，儿童半价，2 个大人带 3 个孩子共需多少元？
  - 约翰有 24 张卡片，他给了妹妹一半，又买了 5 张。他现在有多少张？
  - 她每天跑 3 英里，周末跑的是平时的两倍。她一周总共跑多少英里？
  - 一桶油连桶重 18 千克，用去一半后连桶重 10 千克，桶重多少千克？
  - 小丽从家到学校每分钟走 65 米，12 分钟到达，她家离学校有多远？
  - 一个水池长 8 米，宽 5 米，深 2 米，能装水多少立方米？
  - 三次考试的平均分是 88 分，前两次是 85 分和 90 分，第三次得了多少分？
  - 我们班有 50 人，今天缺勤 2 人，出勤率是多少？
  - 一件商品先提价 10%，再降价 10%，现价与原价相比怎样？
  # 代数、几何和高等数学
  - 求 x 的值
  - 已知 a、b 为实数且满足条件，则 ab 的最大值为
  - 求函数在区间上的最小值和零点
  - 函数的图像关于原点对称，求解析式
  - 设集合 A 和 B，则它们的交集是
  - 下列各数中最小的是
  - 下列计算结果正确的是
  - 找规律填数，第 10 项是
  - 个位数字与十位数字之和是 9
  - 比较这两个分数的大小
  - 半径为 3 厘米的圆的面积是多少
  - 求阴影部分的面积和球的体积
  - 如图，直线 AB 与 CD 平行，求角的度数
  - 求点到直线的距离和线段中点的坐标
  - 求椭圆的焦点和曲线的切线
  - 两个向量的夹角和数量积
  - 掷两枚骰子，点数相同的概率
  - 从袋子里随机摸出两个球，有多少种不同的情况
  - 五个人排成一排有几种排法
  - 求矩阵的秩
  - 判断级数是否收敛，并求极限和积分
  - 用归纳法证明这个等式成立
  - 复数的模和对数的运算公式
  - 这道题怎么解，写出计算过程
  - 什么是极限
  - 积分怎么求
  - 概率怎么算
  - 面积和体积
  - 分数和小数
  - 向量和矩阵
  - 怎么判断函数的周期性和连续性
  - 函数在某一点是否有极限，图像经过第几象限
  - 若命题为真，求实数 m 的范围
  - 证明这个群的子群是正规的
  - 已知点 P 在圆上，则下列结论成立的是
