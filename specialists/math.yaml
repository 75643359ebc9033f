# Word problems can be about anything, so patterns find their shape: quantities and a question.
name: math
description: Arithmetic, algebra, geometry, calculus and other mathematics

triggers: [
  # Arithmetic and numbers
  math problem, math question, math homework, word problem, mental math, square root, cube root,
  sqrt, divided by, multiplied by, long division, multiplication, subtraction, subtract, divisible,
  divisor, quotient, numerator, denominator, improper fraction, mixed number, lowest terms,
  repeating decimal, factorial, prime number, prime factor, factorize, factorise, factorization,
  common multiple, common factor, gcd, lcm, perfect square, positive integer, consecutive integers,
  whole number, natural number, real number, rational number, irrational number, complex number,
  two-digit number, three-digit number, absolute value, scientific notation, significant figures,
  nearest tenth, nearest hundredth, to the power of, exponent, logarithm, natural log, modulo,
  number theory, decimal point, place value, units digit, odd number, even number, reciprocal of,
  simple interest, compound interest, cost price, times table,
  数学题, 应用题, 算术, 口算题, 竖式, 算式, 简便计算, 简便运算, 四则运算, 等于几, 乘以, 被除数,
  的除数, 余数, 整除, 乘积, 加减法, 减法, 乘法, 乘除法, 平方根, 立方根, 根号, 阶乘, 质数, 素数,
  是合数, 因数, 公约数, 公倍数, 奇数, 偶数, 自然数, 正整数, 有理数, 无理数, 绝对值, 相反数, 两位数,
  三位数, 四位数, 真分数, 假分数, 带分数, 最简分数, 分母, 循环小数, 四舍五入, 科学记数法, 几分之几,
  百分之几, 鸡兔同笼, 奥数, 小数点, 百分数, 倍数, 个位数, 十位数, 为实数, 实数根, 正实数, 整式,
  分式, 根式, 等式, 最小正周期,
  # Algebra and analysis
  solve for x, quadratic, linear equation, differential equation, simultaneous equations,
  system of equations, solve the equation, polynomial, binomial, trinomial, discriminant, asymptote,
  y-intercept, x-intercept, parabola, hyperbola, arithmetic sequence, geometric sequence,
  arithmetic progression, geometric progression, geometric series, power series, taylor series,
  maclaurin, fourier series, fourier transform, laplace transform, derivative of,
  partial derivative, antiderivative, integral of, definite integral, indefinite integral,
  double integral, integration by parts, chain rule, eigenvalue, eigenvector, dot product,
  cross product, vector space, linearly independent, inverse matrix, orthogonal, abelian,
  isomorphic, homomorphism, bijection, injective, surjective, theorem, lemma, proof by induction,
  algebra, algebraic, calculus, precalculus, arithmetic, coefficient of x, local maximum,
  local minimum, inflection point, tangent line, matrix determinant, identity matrix,
  topological space, metric space,
  方程, 不等式, 多项式, 单项式, 二项式, 线性代数, 代数式, 因式, 化简, 未知数, 判别式, 一次函数,
  二次函数, 反比例, 正比例, 指数函数, 对数函数, 幂函数, 三角函数, 奇函数, 偶函数, 反函数, 已知函数,
  定义域, 值域, 单调递增, 单调递减, 取值范围, 的解集, 数列, 通项公式, 的导数, 偏导数, 阶导数,
  导函数, 求导, 微积分, 定积分, 重积分, 求极限, 泰勒展开, 傅里叶, 拉格朗日, 行列式, 特征值,
  特征向量, 逆矩阵, 定理, 数轴, 的极限是, 函数极限, 求积分, 无穷小, 幂级数, 敛散, 解析式, 矩阵的,
  线性无关,
  # Geometry, probability and statistics
  hypotenuse, pythagorean, isosceles, equilateral, right triangle, parallelogram, trapezoid,
  trapezium, rhombus, quadrilateral, polygon, perpendicular, bisector, congruent, interior angle,
  circumference of a circle, area of a circle, area of a triangle, area of a rectangle,
  volume of a sphere, trigonometry, trigonometric, sine, cosine, radian, standard deviation,
  normal distribution, poisson distribution, random variable, conditional probability,
  expected value, confidence interval, p-value, z-score, null hypothesis, combinatorics,
  permutations and combinations, geometry, equiangular, collinear, inscribed, octagon, hexagon,
  tetrahedron, find the median, find the area, find the probability, equivalent fraction,
  equivalent ratio,
  三角形, 四边形, 多边形, 长方形, 正方形, 梯形, 菱形, 扇形, 长方体, 正方体, 圆柱, 圆锥, 抛物线,
  双曲线, 离心率, 周长, 边长, 棱长, 表面积, 内角, 圆心角, 对角线, 平分线, 勾股, 正弦, 余弦, 斜率,
  圆周率, 的概率是, 的概率为, 排列组合, 平均数, 中位数, 方差, 标准差, 正态分布, 随机变量, 置信区间,
  几何题, 平面几何, 立体几何, 解析几何, 圆的面积, 面积公式, 体积公式, 内切圆, 外接圆, 四面体, 棱锥,
  棱柱, 线段, 直角坐标, 数学期望, 的众数,
]

patterns:
  # Sums in signs. A minus or a slash needs more, or dates and telephone numbers would count.
  - '[\d(][\d.,)%!]{0,20} ?(?:[+*×÷^]|\*\*) ?[-(]?\d[\d.]{0,20}+(?!gb?\b|g[^a-z])(?: ?[-+*/×÷^] ?[\d.]{1,20}){0,8}|[√∫∑∠△≤≥≠π]'
  - |
    (?x) \A (?: (?:what\sis|what's|whats|how\smuch\sis|calculate|compute|evaluate)\s | 计算 | 算一?下 )?
    (?! \d{4}[-/]\d\d?[-/] | \d\d?/\d\d?/\d\d | 24/7 | 9/11 | \d{3}-\d{3,4}(?:-|$) )
    (?P<evidence> [-(]{0,3} \d[\d.,]{0,20} \)? \s?[-/x]\s? [\d(][-\d.,/() ]{0,60} )
    (?: [=?。 ]{0,4}\Z | (?:等于|是|得|=)(?:多少|几) )
  - '\A(?:\d{1,9}!|\d{1,20} ?% ?\d{1,20}|(?:log\d{0,2}|ln|exp)\([\d.]{1,20}\))[=? ]{0,3}\Z'
  # Sums in words
  - '\d[\d.,]{0,20} ?(?:(?:plus|minus|times|over|mod|(?:%|percent) off?) \$?\d[\d.]{0,20}|squared|cubed|(?:加上?|减去?|乘|除以?) ?\d|的(?:平方|立方)|次方)'
  - '(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|teen|ty|hundred|thousand) (?:plus|minus|times|percent of) (?:\d|one|two|th[ir]|four|fort|fi[fv]|six|seven|eight|nine|ten|eleven|twe)[a-z]{0,8}'
  - '[一二三四五六七八九十百千万](?:(?:加上?|减去?|乘|除以?)[一二两三四五六七八九十百千万]{1,8}(?:等于|是|得|$)|次方(?![案式法])|的[平立]方(?![米公]))|除以[\d一二三四五六七八九十]'
  # Algebra and LaTeX
  - '[\dxyz)] ?[-+] ?\d{0,6}[a-z]?\)? ?[=<>] ?-?\d|\d[xyz] ?[-+=] ?\d|[a-z)]\^[\d{(n]|[fg]\(x\)|y ?= ?-?\d{0,6}x'
  - '\\(?:d?frac|binom|mathbb|infty|text\{|%|theta|alpha|begin\{|sqrt|times|div|cdots?|ldots|left|angle|triangle|overline|pi|sum|int|lim|[lg]eq|sin|cos|log|circ)'
  - '\$(?:[a-z]{1,3}|\d{1,9})\$|= ?\?|(?:sin|cos|tan)(?<![a-z]{4})(?:\(?[\dθ]|[ (]x\b)'
  # Two quantities, then a question about a third. (?>…) never backtracks, which keeps it linear.
  - |
    (?sx) \A
    (?> .{0,600}? (?: \d++ (?!g) | \b (?: two | three | four | five | six | seven | eight | nine
        | ten | twelve | twenty | twice | half | dozen | double | triples? | each | every ) \b ) ){2}
    (?> .{0,600}? (?P<evidence>
        how\s (?: many | much | old | far | fast | tall | long\s (?:will|would|did|does) )
        | what (?:\sis|'s|\swas|\swill\sbe) \s (?:the|his|her|their) \s
          (?: total | sum | average | value | ratio | probability | difference )
        | what\s (?: percent | fraction | time\s (?:did|does|should|will) \s (?:he|she|they) )
        | which\sof\sthe\sfollowing | calculate | find\sthe\s (?:total|number|value|sum) ) )
  - |
    (?sx) \A
    (?> .{0,300}? (?: (?<!\d) (?!\d{4}年) \d[\d.]*+ (?![月日号g])
        | [两三四五六七八九十][个只本人天次条张块辆支周分] | 一半 | 倍 | 平均 | 每 ) ){2}
    (?> .{0,300}? (?P<evidence>
        多少 | 多[大长远高重] | [,。]求(?![助解教]) | 请计算 | \([ ~]{0,12}\)
        | 几 (?<![了好这十于]几) (?![乎率]|[年天][了前后]) \w? ) )

# Legal questions are full of amounts and end in "how much", too.
not_for: [
  数列表, 方程序, 文化简, 定理由, 定理解, 定理财, 方差异, 方差距, 元素数, 像素数, 基因数, 求导出,
  判刑, 量刑, 判多少, 判几年, 判多久, 起诉, 法院, 诉讼, 律师费, 离婚, 抚养费, 赔偿, 拆迁, 违约金,
  合法, 违法, 犯法, 欠条, 借条, 交警, 伤残, 工伤, 几级, 辞退, 补偿, 仲裁, 怎么办, 方程式赛车,
  一级方程式,
]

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
