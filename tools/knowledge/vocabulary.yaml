# What the search knows about words, in English and Chinese. Inflections are folded.

# Says nothing of a question's subject, and is dropped.
filler: >
  a, about, actually, again, all, already, also, am, an, and, any, anybody, anyone, anything, are,
  aren't, as, at, be, because, been, being, both, but, by, can, can't, cannot, could, couldn't, did,
  didn't, do, does, doesn't, doing, don't, done, each, else, even, ever, exactly, explain, for,
  from, get, go, going, gone, got, had, happen, has, have, haven't, having, he, hello, her, here,
  hi, him, his, how, i, i'd, i'll, i'm, i've, if, in, into, is, isn't, it, it's, just, know, let,
  like, many, may, me, might, mine, much, must, my, myself, need, no, not, of, off, ok, okay, on,
  or, our, out, please, really, say, shall, she, should, so, some, somebody, someone, something,
  still, such, supposed, tell, than, thanks, that, the, their, them, then, there, these, they,
  thing, this, those, to, too, up, us, very, want, was, wasn't, we, we're, went, were, what, when,
  where, whether, which, while, who, whom, whose, why, will, with, won't, wonder, would, you, your,
  可不可以, 怎么办, 怎么样, 为什么, 能不能, 有没有, 什么, 怎么, 怎样, 如何, 多少, 哪里, 哪儿, 哪些,
  可以, 能否, 是否, 需要, 应该, 请问, 一下, 一个, 如果, 因为, 所以, 但是, 还是, 或者, 已经, 关于,
  自己, 知道, 告诉, 时候, 帮我, 帮忙, 好像, 谢谢, 你好, 必须, 咱们, 的, 了, 吗, 呢, 吧, 啊, 呀, 嘛,
  么, 啥, 咋, 是, 我, 你, 您, 他, 她, 它, 们, 这, 那, 哪, 谁

# Helps to rank passages, but never shows that one is relevant.
vague: >
  able, actual, advance, after, ahead, allow, always, amount, another, anymore, apply, around, ask,
  available, away, back, bad, before, begin, best, big, bring, call, change, check, come, company,
  contact, cost, couple, cover, current, date, day, detail, document, during, early, eligible,
  employee, employer, end, enough, entitled, entitlement, every, everyone, extra, far, feel, few,
  find, fine, finish, first, five, forget, forgot, found, four, free, friend, full, give, goes,
  good, guideline, hand in, handbook, handle, happy, hear, heard, help, hour, include, information,
  instead, job, keep, kind, last, late, later, least, left, less, limit, list, little, long, look,
  lot, made, make, maximum, maybe, mean, minimum, minute, money, month, more, morning, most, name,
  nearly, never, new, next, normal, now, number, offer, office, often, old, once, one, only, open,
  option, other, over, own, part, people, per, person, place, plan, policy, possible, price,
  procedure, process, program, provide, put, question, rate, read, receive, recently, request,
  require, right, rule, run, said, same, scheme, second, see, seem, send, set, show, since,
  sometimes, soon, staff, start, stay, submit, support, sure, take, taken, talk, team, think, three,
  through, time, today, told, tomorrow, took, try, two, type, under, until, use, usual, usually,
  way, week, within, without, work, write, wrong, year, yesterday, yet,
  办公室, 公司, 单位, 员工, 职工, 工作, 上班, 政策, 制度, 规定, 规则, 流程, 手续, 要求, 标准, 条件,
  手册, 申请, 办理, 提交, 提供, 使用, 处理, 允许, 享受, 时间, 多久, 多长, 几天, 一天, 一年, 一周,
  每天, 每周, 每月, 每年, 个月, 小时, 今天, 明天, 昨天, 今年, 现在, 最多, 最少, 至少, 提前, 以后,
  之后, 之前, 以前, 期间, 开始, 问题, 情况, 东西, 方式, 地方, 早上, 晚上, 上午, 下午, 最近, 每个,
  忘记, 朋友, 回来, 家里, 有点, 才能, 一直, 总是, 额外, 一般, 具体, 包括, 联系, 注意, 内容, 计算,
  免费, 每, 忘, 在, 有, 没, 不, 能, 会, 要, 想, 请, 该, 得, 给, 把, 被, 和, 与, 或, 就, 都, 也, 还,
  又, 才, 很, 太, 最, 多, 几, 个, 些, 次, 一, 两, 三, 来, 去, 到, 上, 下, 里, 前, 后, 对, 从, 向,
  跟, 用, 做, 说, 找, 算, 办, 走, 拿, 让, 着, 过, 完, 好, 出, 回, 发, 交, 开, 带, 天, 年, 月, 日,
  号, 点, 时, 人, 钱, 事, 快, 可, 为, 以

# Shows that a question is about the asker or their workplace. Otherwise vague, or filler.
at_work: >
  allowed, at work, boss, co-worker, colleague, company, covered, coworker, eligible, employee,
  employer, entitled, handbook, hr, i, i'd, i'm, i've, limit, manager, my, office, our, permitted,
  policy, staff, supervisor, we, workplace,
  能不能, 咱们, 公司, 单位, 员工, 上班, 规定, 制度, 政策, 标准, 申请, 可以, 允许, 老板, 领导, 经理,
  主管, 同事, 人事, 厂里, 店里, 我, 能, 厂

# Workplace words that have common meanings elsewhere, so they prove less.
ambiguous: >
  ai, airline, animal, app, application, approve, baby, benefit, book, bought, break, broken, burn,
  bus, buy, car, care for, cat, child, claim, class, client, clothes, computer, contract, course,
  court, customer, damage, data, death, device, die, dinner, discount, doctor, dog, dress, drink,
  economy, election, email, emergency, exercise, eye, family, fire, flight, fly, food, foreign,
  gift, guest, health, heat, holiday, hospital, hotel, husband, hygiene, install, international,
  internet, kid, laptop, learn, leave, loan, look after, lose, lost, lunch, meal, media,
  medical, mile, military, missing, move, notice, overseas, park, partner, pay, performance,
  permission, pet, phone, plane, present, press, raise, reference, relationship, remote, return,
  review, safety, saturday, schedule, security, share, shift, snow, software, sport, stock, storm,
  study, sunday, swap, tax, tip, train, travel, trip, vote, wear, weather, weekend, wife,
  福利, 交通, 电话, 发放, 客户, 运动, 购买, 火车, 学习, 电脑, 手机, 酒店, 飞机, 孩子, 吃饭, 周末,
  安全, 天气, 数据, 课程, 健康, 假, 休, 病, 穿, 丢

# A line lists words for one thing, each of which finds the others. Words after a | only point
# to the thing: "flu" finds "sick leave", but "sick leave" does not find "flu".
topics:
  # Leave
  - annual leave, vacation, pto, paid time off, paid leave, holiday entitlement, holiday allowance,
    holiday, 年假, 年休假, 带薪假, 带薪休假 | time off, day off, week off, leave, 几天假, 多少天假,
    休假, 请假, 假期, 度假, 旅游, 假
  - leave, time off, day off, absence, absent, 请假, 休假, 假期, 假 | 休, 休息
  - carry over, carryover, carry forward, carried into, roll over, rollover, unused, untaken,
    expire, forfeit, lapse, 结转, 顺延, 未休, 清零, 作废, 失效, 过期, 延期 | leftover, left over,
    remaining, didn't take, didn't use, don't use, don't take, use up, next year, 没用完, 没休完,
    用不完, 休不完, 剩下, 剩余, 明年, 跨年
  - sick leave, sick day, sick pay, sick, sickness, ill, illness, unwell, medical leave, 病假, 生病,
    患病, 因病 | flu, fever, stomach, vomit, cough, virus, infection, cold, covid, migraine,
    headache, surgery, hospital, not feeling well, under the weather, 感冒, 发烧, 不舒服, 住院,
    手术, 看病, 头疼, 拉肚子, 咳嗽, 病
  - doctor's note, sick note, fit note, medical certificate, doctor's certificate, physician,
    medical note, medical evidence, self-certify, 病假条, 病假单, 诊断证明, 医院证明, 医生证明, 病历
  - parental, parental leave, maternity, maternity leave, paternity, paternity leave, pregnant,
    pregnancy, childbirth, birth, adoption, new parent, 产假, 陪产假, 育儿假, 护理假, 生育, 怀孕,
    分娩, 收养, 产检 | baby, newborn, adopt, expecting, become a father, become a dad,
    become a mother, 生孩子, 生小孩, 生娃, 宝宝, 快生, 要生, 预产期, 当爸爸, 当妈妈, 领养
  - breastfeeding, lactation, nursing mother, 哺乳, 喂奶 | pump, 母乳
  - carer, caregiver, family leave, family care, fmla, care for, look after, 照顾, 陪护, 护理
  - home leave, 探亲, 探亲假 | 回老家, 老家, 回乡
  - hardship, financial assistance, 困难, 救助, 帮扶, 补助金 | 大病, 重病
  - military, reservist, armed forces, national guard, 兵役, 服役 | army, navy, reserves, 当兵
  - vote, election, poll, 投票, 选举
  - bereavement, bereavement leave, compassionate, compassionate leave, funeral, death, passed away,
    丧假, 去世, 过世, 奔丧, 葬礼, 丧事, 身故, 死亡 | die, grief
  - marriage, marriage leave, wedding, married, 婚假, 结婚, 婚礼 | marry, honeymoon, 领证, 蜜月
  - public holiday, bank holiday, national holiday, federal holiday, company holiday, holiday,
    节假日, 法定假日, 公众假期, 放假 | christmas, easter, thanksgiving, new year, labor day, 春节,
    过年, 国庆, 国庆节, 中秋, 中秋节, 元旦, 端午, 端午节, 清明, 五一, 劳动节, 圣诞, 圣诞节
  - unpaid leave, personal leave, personal day, leave of absence, sabbatical, career break, 事假,
    无薪假, 停薪留职 | 私事, 有事
  - jury, jury duty, jury service, court, civic duty, 陪审, 出庭 | summons, juror
  - volunteer, volunteering, charity, community service, 志愿, 公益, 义工
  # Pay
  - salary, pay, paid, wage, payroll, paycheck, paycheque, compensation, remuneration, 工资, 薪水,
    薪资, 薪酬, 月薪, 薪金, 报酬 | earn, income, 待遇, 收入
  - payday, pay day, pay date, pay period, payroll, salary, 发薪, 发薪日, 发工资, 工资发放,
    工资支付, 薪酬支付, 薪资发放, 薪酬发放 | get paid, are paid, paycheck, direct deposit, 到账
  - payslip, pay slip, pay stub, paystub, pay statement, 工资单, 工资条, 薪资单
  - raise, pay rise, pay raise, pay review, salary review, salary increase, pay increase,
    merit increase, 调薪, 加薪, 涨薪, 涨工资, 薪酬调整
  - bonus, incentive, commission, profit sharing, 奖金, 年终奖, 提成, 十三薪, 分红, 奖励
  - overtime, extra hours, additional hours, 加班, 加班费, 加班工资 | work late, stay late,
    work on the weekend, work weekends, work the weekend
  - in lieu, toil, comp time, compensatory, 调休, 补休, 倒休
  - weekend, saturday, sunday, 周末, 周六, 周日, 休息日, 双休
  - stock, stock option, equity, share, rsu, vest, 期权, 股权, 股票
  - tip, gratuity, service charge, tronc, 小费
  - deduction, garnishment, 扣款, 扣除, 扣发 | dock, 扣钱, 扣工资
  - tax, withholding, 个税, 所得税, 扣税
  - allowance, stipend, subsidy, budget, 补贴, 津贴, 补助, 经费, 预算
  # Benefits
  - benefit, perk, 福利
  - union, works council, collective agreement, 工会
  - insurance, insured, health insurance, health plan, medical plan, healthcare, health care,
    medical, coverage, 保险, 医保, 医疗, 医疗保险, 商业保险 | doctor, hospital, prescription,
    dentist, glasses, 看病, 住院, 门诊, 看牙, 医药费
  - dental, dentist, teeth, tooth, 牙科, 看牙, 口腔, 牙齿 | braces, 洗牙, 补牙
  - vision, optical, eye, glasses, optician, 眼科, 眼镜, 视力
  - pension, retirement, retire, 401k, 401(k), superannuation, 养老金, 养老, 退休, 年金
  - social security, social insurance, 社保, 社会保险, 五险一金, 五险
  - housing fund, 公积金, 住房公积金, 五险一金 | 买房
  - checkup, check-up, health check, health screening, 体检, 检查身体, 健康检查, 身体检查
  - counselling, counseling, mental health, therapy, therapist, employee assistance, eap, wellbeing,
    心理, 心理咨询 | stress, burnout, burned out, burnt out, anxiety, anxious, depressed, 压力,
    焦虑, 抑郁
  - gym, fitness, wellness, exercise, sport, 健身, 健身房, 运动 | yoga, workout, swim, 瑜伽, 游泳
  - childcare, child care, daycare, nursery, 托儿, 托育, 幼儿园
  - spouse, partner, wife, husband, dependant, dependent, 配偶, 妻子, 丈夫, 老婆, 老公, 爱人, 家属
  - child, children, kid, son, daughter, dependant, dependent, 子女, 孩子, 小孩, 儿子, 女儿
  - family, relative, next of kin, 亲属, 亲友, 家人, 亲人, 家属 | mother, mum, mom, father, dad,
    parent, grandmother, grandfather, grandma, grandpa, grandparent, brother, sister, uncle, aunt,
    父母, 父亲, 母亲, 爸妈, 家里人, 爸爸, 妈妈, 爷爷, 奶奶, 外公, 外婆
  - training, learning, course, tuition, education, professional development, conference,
    certification, qualification, apprenticeship, 培训, 学习, 课程, 进修, 学费, 考证 | study, class,
    degree, mba, master's, university, college, school, exam, workshop, seminar, 上课, 读研, 考试
  - loan, salary advance, pay advance, 借款, 预支 | borrow, 借钱
  - discount, staff rate, staff price, employee price, 折扣, 员工价, 内购 | cheaper, 优惠, 打折
  - dormitory, staff housing, 宿舍, 包住, 住房, 租房, 房补 | rent
  - anniversary, long service, seniority, tenure, years of service, 工龄, 司龄, 周年
  - team building, team event, social event, 团建, 聚餐, 年会 | party
  - visa, work permit, immigration, sponsorship, 签证, 居住证, 落户, 户口
  - disability, disabled, reasonable adjustment, reasonable accommodation, accessibility, 残疾,
    无障碍 | wheelchair, adhd, dyslexia
  - relocation, relocate, moving, 搬家, 搬迁, 安家费
  - referral, refer, 内推, 内部推荐, 推荐奖 | recommend a friend, 介绍朋友, 推荐朋友
  # Time and place
  - working hours, work hours, office hours, business hours, core hours, hours of work, working day,
    workday, work week, workweek, schedule, 工作时间, 上班时间, 工时, 作息, 上下班 | what time,
    start work, finish work, 几点, 下班, 到岗
  - rota, roster, schedule, shift, 排班, 班次, 轮班, 倒班
  - swap, shift swap, shift change, 换班, 调班, 替班 | trade, switch, cover for
  - flexible, flexitime, flextime, 弹性, 灵活
  - attendance, punctuality, lateness, tardiness, clock in, clock out, timesheet, 考勤, 打卡, 迟到,
    早退, 旷工, 签到, 补卡 | running late, be late, arrive late, come in late, 来晚, 晚到, 堵车
  - break, lunch break, meal break, meal period, rest period, 午休, 休息时间 | lunch, 中午
  - remote, remotely, remote work, work from home, wfh, telework, telecommute, hybrid, home office,
    homeworking, 远程, 远程办公, 居家办公, 在家办公, 在家上班, 在家工作 | from home, at home, 在家,
    居家
  - abroad, overseas, another country, international, foreign, 境外, 国外, 海外, 出国
  - parking, car park, garage, 停车, 车位, 停车场, 车库, 停放, 车棚 | car, drive, 开车, 电动车,
    电瓶车
  - commute, commuter, transit, public transport, season ticket, shuttle, 通勤, 班车, 交通 | bus,
    subway, metro, 地铁, 公交
  - bicycle, bike, cycle, 自行车, 单车, 骑车
  - visitor, guest, 访客, 来访, 探访, 外来人员 | visit, 参观
  - badge, key card, keycard, access card, id card, fob, 工牌, 厂牌, 工作证, 门禁, 工卡, 胸卡, 门卡
  - pet, dog, cat, animal, 宠物 | puppy, 猫, 狗
  - inclement, severe weather, bad weather, adverse weather, extreme weather, snow, storm, 恶劣天气,
    极端天气, 台风, 暴雨 | snowstorm, blizzard, flood, hurricane
  - on-call, standby, 值班, 待命 | pager
  - night shift, 夜班, 晚班 | nights
  - meeting room, conference room, 会议室
  - company seal, 公章, 印章, 盖章, 用印
  # Travel and money spent
  - business travel, business trip, work trip, travel, trip, 出差, 差旅, 差旅费
  - hotel, accommodation, lodging, 酒店, 住宿, 宾馆, 旅馆 | airbnb
  - flight, fly, airfare, plane, airline, economy, business class, 机票, 航班, 飞机, 经济舱, 商务舱,
    头等舱
  - rail, train ticket, 火车, 高铁, 动车
  - fare, travel cost, 路费, 车费, 交通费
  - taxi, cab, rideshare, uber, 打车, 出租车, 网约车
  - mileage, mile, kilometre, kilometer, own car, personal vehicle, 里程, 油费, 自驾, 私车 | fuel,
    petrol, gas, drive
  - meal, food, per diem, lunch, dinner, canteen, cafeteria, 餐补, 餐费, 伙食, 用餐, 就餐, 食堂,
    午餐, 吃饭, 饭补, 管饭, 包吃, 工作餐 | eat, breakfast, restaurant, 午饭, 晚饭
  - expense, reimburse, reimbursement, claim, out of pocket, 报销, 费用, 垫付, 承担, 负担
    | pay back, paid back, pay me back, money back, own money, refund, 垫, 垫钱
  - receipt, invoice, proof of purchase, 发票, 收据, 票据, 凭证, 小票
  - purchase, buy, bought, procurement, 采购, 购买 | spend, spent, 买
  # Equipment and security
  - equipment, hardware, device, laptop, computer, 设备, 电脑, 笔记本 | monitor, keyboard, headset,
    macbook, phone, 显示器, 键盘, 手机
  - phone, mobile, cell phone, cellphone, cell, smartphone, 手机, 电话, 话费, 通讯
  - lost, lose, loss, stolen, stole, theft, missing, misplace, 遗失, 丢失, 被盗, 被偷, 丢
  - damage, broken, broke, faulty, repair, 损坏, 故障, 维修, 报修 | cracked, spill, 坏
  - password, passphrase, login, log in, credential, two-factor, mfa, 密码, 口令, 登录, 账号
    | locked out
  - security, phishing, malware, virus, breach, 信息安全, 钓鱼, 病毒, 安全 | suspicious, scam,
    hacked, 可疑
  - email, e-mail, internet, electronic communication, 邮件, 邮箱, 上网
  - software, install, installation, application, 软件, 安装 | app, download
  - intellectual property, invention, patent, copyright, open source, 知识产权, 专利, 著作权, 开源
  - artificial intelligence, ai, generative, 人工智能, 大模型 | chatgpt, copilot, chatbot
  - personnel record, personnel file, personal details, change of address, 档案, 个人资料
    | new address, my address, bank details, moved house
  - press, media, journalist, reporter, 媒体, 记者, 采访
  - confidential, confidentiality, nda, non-disclosure, trade secret, 保密, 机密, 泄密, 泄露
    | secret, leak
  - privacy, personal data, data protection, gdpr, 隐私, 个人信息
  - social media, 社交媒体, 社交平台, 自媒体 | twitter, tweet, linkedin, facebook, instagram,
    tiktok, blog, 微博, 朋友圈, 抖音, 小红书
  # Conduct
  - dress code, dress, attire, clothing, clothes, wear, uniform, appearance, 着装, 服装, 穿着, 衣服,
    工服, 工装, 仪容, 穿 | jeans, shorts, t-shirt, suit, sneakers, sandals, tattoo, 牛仔裤, 短裤,
    拖鞋, 西装
  - jewellery, jewelry, piercing, grooming, 首饰, 饰品, 仪容 | ring, earring, beard, hair, nail,
    戒指, 耳环, 项链, 染发
  - protective equipment, ppe, 劳保, 防护 | helmet, gloves, goggles, 安全帽, 手套
  - high temperature, heat, 高温, 防暑 | hot, 太热, 中暑
  - suggestion, idea, 建议, 提案 | 点子, 想法
  - harassment, harass, bully, abusive, aggression, violence, discrimination, discriminate, 骚扰,
    性骚扰, 霸凌, 歧视, 欺凌 | offensive, inappropriate, racist, sexist, insult, shout, yell, abuse,
    threaten, intimidate, 欺负, 辱骂, 排挤, 针对
  - complaint, complain, grievance, concern, whistleblowing, hotline, appeal, 投诉, 申诉, 举报
    | unfair, unfairly, fraud, 不公平, 不服
  - discipline, disciplinary, misconduct, warning, violation, 处分, 违纪, 处罚, 警告, 违规 | punish,
    罚款, 扣钱
  - gift, hospitality, bribe, bribery, kickback, 礼品, 礼物, 送礼, 收礼, 回扣, 贿赂, 馈赠 | present,
    红包
  - conflict of interest, outside employment, outside work, second job, side job, side project,
    side business, moonlighting, freelance, 利益冲突, 兼职, 副业, 私活
  - relationship, romantic, 恋爱, 恋情 | dating a, dating my, girlfriend, boyfriend, 对象
  - alcohol, drug, drink, drunk, 饮酒, 喝酒, 酒后 | beer, wine
  - smoking, vape, cigarette, tobacco, 吸烟, 抽烟, 禁烟
  - safety, accident, injury, injured, first aid, 工伤, 受伤, 事故, 安全 | hurt, slip, fell, burn,
    bleeding, 摔伤, 烫伤, 扭伤, 划伤, 夹伤, 摔倒
  - emergency, evacuation, evacuate, fire alarm, 消防, 火灾, 疏散, 紧急 | fire, 着火
  # Joining, growing, leaving
  - onboarding, orientation, induction, new hire, new starter, first day, 入职, 报到, 新员工, 新人
  - probation, probationary, trial period, introductory period, 试用期, 试用, 转正
  - contract, employment agreement, 合同, 劳动合同, 续签
  - performance, performance review, appraisal, evaluation, evaluate, assessment, review, 绩效,
    考核, 考评, 评估 | feedback, rating, kpi, okr, 打分
  - promotion, promote, career, advancement, 晋升, 升职, 晋级, 职级 | move up, senior
  - transfer, internal move, 调岗, 转岗, 调动 | switch teams, change teams, another team,
    another department, 换部门, 换岗
  - resignation, resign, quit, notice period, leave the company, leaving us, leaver, offboarding,
    separation, give notice, 离职, 辞职, 辞工, 解除劳动, 辞呈 | notice, last day, 不干,
    不想干, 跳槽
  - termination, terminate, dismissal, dismiss, fired, layoff, laid off, redundancy, redundant,
    severance, 解雇, 辞退, 开除, 裁员, 解除, 经济补偿 | let go, sacked, 被裁
  - reference, reference letter, employment verification, proof of employment, 在职证明, 离职证明,
    收入证明, 推荐信
  - non-compete, noncompete, competitor, 竞业, 竞争对手
  - manager, supervisor, boss, team lead, 经理, 主管, 上级, 领导, 老板, 负责人
  - colleague, coworker, co-worker, teammate, 同事
  - part-time, part timer, 非全日制, 兼职
  - intern, internship, trainee, 实习, 实习生
  - customer, client, guest, 客户, 顾客
  - supplier, vendor, 供应商
  - hr, human resources, people team, 人事, 人力资源
  - approve, approval, permission, authorise, authorize, sign off, 审批, 批准, 同意
