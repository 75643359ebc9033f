# Questions that an employee brings to a personnel office, in the terms of several countries.
name: hr
description: Employment and the workplace, payroll, PTO and pensions
yields: true
cost: 2  # a wrong answer about pay or rights does more harm than most

triggers: [
  # Leave and working time
  pto, time off, day off, days of leave, vacation day, vacation time, vacation request,
  vacation policy, vacation balance, vacation hours, days of vacation, paid vacation, annual leave,
  sick leave, sick day, sick pay, sick note, sick time, fit note, call in sick, off sick,
  doctor's note, be off work,
  paid leave, unpaid leave, maternity leave, maternity pay, paternity, parental leave,
  adoption leave, family leave, medical leave, bereavement leave, compassionate leave, casual leave,
  earned leave, study leave, carer's leave, long service leave, garden leave, leave of absence,
  leave balance, leave request, leave policy, leave encashment, apply for leave, sabbatical, fmla,
  personal day, floating holiday, paid holiday, company holiday, holiday pay, holiday entitlement,
  holiday allowance, in lieu, comp time, comp off, overtime pay, paid overtime, unpaid overtime,
  timesheet, time sheet, timecard, flextime, flexitime, flexible working, remote work policy, wfh,
  attendance policy, shift allowance, shift differential, maternity, parental policy, today off,
  tomorrow off, week off, take leave, on leave, jury duty, half day leave, leave accrual,
  accrued leave, unused leave, unused holiday, unused vacation, holiday request, holiday days,
  days of holiday, paid time, forgot to clock, shift swap, my shift, remote policy, cut my hours,
  jury service, vacation approval, vacation approved, taken off work, my attendance, office timings,
  请假, 请个假, 几天假, 两天假, 天的假, 半天假, 请一天, 年假, 年休假, 病假, 请事假, 产假, 婚假,
  丧假, 育儿假, 探亲假, 护理假, 哺乳假, 带薪, 调休, 销假, 假期余额, 休假申请, 休假制度, 考勤, 补卡,
  忘记打卡, 漏打卡, 旷工, 全勤, 加班费, 加班工资, 加班时间, 工时制, 弹性工作, 排班表, 要休假,
  想休假, 申请休假, 换休, 倒休, 打卡异常, 上班打卡, 下班打卡, 迟到扣, 居家办公, 请半天, 陪产,
  产检假, 算加班, 早退, 值班费, 夜班费, 夜班补, 出勤记录, 出勤天数,
  # Pay and expenses
  payroll, payslip, pay slip, paystub, pay stub, paycheck, paycheque, payday, pay period, pay date,
  pay raise, pay rise, pay cut, pay grade, pay band, backpay, final pay, take-home pay, gross pay,
  net pay, equal pay, get paid, my salary, my income, my pay, my wages, my bonus, salary slip,
  salary increase, salary review, salary advance, salary sacrifice, salary certificate,
  unpaid wages, annual bonus, signing bonus, referral bonus, direct deposit, w2, w-2, w4, w-4, i-9,
  p45, p60, t4 slip, form 16, tax withholding, expense report, expense claim, expense policy,
  reimbursement, reimburse, per diem, rsu, espp, vesting schedule, salary letter, base salary,
  salary range, salary structure, christmas bonus, performance bonus, mileage rate,
  travel allowance, housing allowance, relocation package, minimum wage, salary hike, wage theft,
  final settlement, expense reimbursement, relocation allowance, overtime rate, hourly employee,
  工资, 薪资, 薪酬, 薪水, 底薪, 发薪, 加薪, 涨薪, 调薪, 降薪, 欠薪, 讨薪, 十三薪, 年终奖, 绩效,
  提成, 津贴, 餐补, 住房补贴, 高温补贴, 差旅费, 报销流程, 报销单, 费用报销, 专项附加扣除, 收入证明,
  加班补, 出差补, 出差申请, 怎么报销, 个税, 工作证明, 股权激励, 拖欠工, 克扣, 出差标准, 过节费,
  # Insurance, pensions and benefits
  401k, 401(k), 403b, 403(b), hsa, fsa, open enrollment, cobra coverage, health plan, dental plan,
  vision plan, health benefits package, employee benefits, my benefits, insurance benefits,
  workplace pension, pension scheme, pension contribution, superannuation, kiwisaver,
  provident fund, epf, cpf, national insurance, social insurance, workers comp,
  workers compensation, short-term disability, long-term disability, unemployment benefits,
  unemployment insurance, employee assistance, employee discount, my pension, retirement plan,
  benefits enrollment, group insurance, gratuity amount, pf balance, tuition assistance,
  社保, 社会保险, 五险, 三险, 公积金, 养老保险, 失业保险, 失业金, 生育保险, 职工医保, 补充医疗,
  企业年金, 退休金, 退休年龄, 退休手续, 办理退休, 缴费基数, 工龄, 工伤, 职业病, 员工福利, 公司福利,
  医保卡, 医保转移, 养老金, 员工体检,
  # Joining, working and leaving
  human resources, hr department, hr policy, contact hr, talk to hr, my employer, employee handbook,
  staff handbook, company policy, employment contract, employment law, employment verification,
  proof of employment, employment tribunal, labor law, labour law, offer letter, relieving letter,
  onboarding, new hire, probation period, probationary, notice period, two weeks notice,
  my resignation, resignation letter, exit interview, severance, redundancy pay, made redundant,
  laid off, layoff, furlough, got fired, wrongful termination, unfair dismissal,
  constructive dismissal, non-compete, noncompete, performance review, performance appraisal,
  performance improvement plan, internal transfer, grievance, disciplinary, workplace harassment,
  sexual harassment, reasonable accommodation, whistleblower, visa sponsorship, union dues, hr team,
  hr portal, hr manager, hris, line manager, employee id, employee referral, employee rights,
  termination notice, background check, referral program, code of conduct, my coworker,
  my supervisor, part-time employee, full-time employee, working hours policy, pay statement,
  pay information, pay history, pay scale, personnel file, personnel record, union representative,
  union rep, shop steward, collective bargaining, employee self service, affirmative action, eeo,
  eeoc, osha, flsa, tupe, performance goal, performance evaluation, performance rating,
  performance management, direct report, workplace discrimination, written warning, verbal warning,
  sack me, got sacked, fire me, was fired, self evaluation, self appraisal, org chart,
  hostile work environment, statutory redundancy, my boss owes, experience letter,
  hr business partner, employee loan, staff discount,
  人力资源, 人事部, 员工手册, 劳动合同, 用工合同, 劳动法, 劳动关系, 劳动仲裁, 劳动争议, 劳动纠纷,
  劳动局, 劳动监察, 劳动者, 用人单位, 入职, 试用期, 转正, 调岗, 转岗, 待岗, 离职, 辞职, 辞工, 辞退,
  解雇, 被开除, 裁员, 经济补偿金, 竞业, 在职证明, 三方协议, 农民工, 工钱, 暑假工, 寒假工, 临时工,
  学徒工, 特殊工种, 提前退休, 因工受伤, 因工死亡, 因工负伤, 工亡, 生育险, 无固定期限, 劳务,
  人事档案, 工牌, 工号, 续签合同, 职级, 双薪, 年底奖金, 保密协议, 背景调查, 返聘, 参保, 法定假,
  上班时间, 降职, 劝退, 员工宿舍, 用工单位, 不续签, 找hr, 问hr, 联系hr, hr的, 把我开除, 工头,
  工地干活, 工地上干, 脱岗, 上夜班, 劳动能力, 劳动报酬, 停职,
  # As Taiwan and Hong Kong say it. Traditional characters are folded, but not the words.
  特休, 特别休假, 例假日, 休息日, 国定假, 生理假, 家庭照顾假, 育婴假, 育婴留, 留职停薪, 公伤假, 安胎假,
  台风假, 补休, 有薪假, 无薪假, 劳工假, 侍产假, 疾病津贴, 正常工时, 延长工时, 变形工时,
  部分工时, 弹性工时, 工时上限, 轮班, 时薪, 扣薪, 给薪, 支薪, 减薪, 起薪, 薪金, 薪俸, 迟出粮, 双粮,
  三节奖金, 考绩, 劳保, 劳健保, 劳退, 劳基法, 劳动基准, 劳动契约, 劳动部, 劳工, 劳资, 劳检, 就业保险,
  就业歧视, 失业给付, 老年给付, 生育给付, 投保级距, 投保单位, 职灾, 职业灾害, 职场霸凌, 雇主, 雇员,
  受雇, 雇佣条例, 聘雇, 资遣, 遣散费, 长期服务金, 代通知金, 强积金, 预告期, 工作年资, 工读生, 派遣人员,
  问人资, 人资部, 到职日, 被调职, 留停期,
]

# Other people's jobs come up in any talk, so these weigh less than triggers.
skills: [
  current salary, annual salary, monthly salary, our salary, my raise, my contract of employment,
  my probation, my notice, my holidays, my vacation days, my working hours, my work hours, my rota,
  my line manager, my appraisal, my employment, reporting manager,
  company car, company pay, company offer, company provide, company allow, company match,
  employees allowed, employees eligible, employees entitled, employees required, new employee,
  permanent employee, staff member, misconduct, work from home policy, return to work, off work,
  miss work, late for work, clock in, clock out, joining bonus, quit my job,
  work injury, at my job, leave entitlement, get sacked, be sacked, be fired, demoted,
  an employee, can employees, do employees, are employees, for employees, an employer, the employer,
  for staff, do staff, can staff, are staff, i got paid, i was paid, i be paid, am i paid,
  health benefits, healthcare plan, my hours, my earnings, my contract say, my team lead,
  does the company, will the company, can the company, can my boss, can my manager,
  get promoted, to hr, from hr, with hr, ask hr, hr say,
]

hints:
  - name: words of working life
    regex: |
      (?x) \b (?: employer | salary | wages | overtime | (?:my|our)\s(?:boss|manager|vacation|job)
        | at\swork | co-?worker | colleague | staff | supervisor | workplace | resign | hr\b
        | employee | our\s(?:company|firm) | my\s(?:team|hours|contract|role) | shifts?\b
        | (?:get|got|be|being|am\si|was)\spaid | promoted | bonus | work\shere
        | attendance | enroll | referral | appraisal | probation | reimburs | (?:our|company)\spolicy )
    matches: [ask my boss]
    rejects: [the final boss]
    timed: false
  - name: words of working life, in Chinese
    regex: '员工|职工|工人|工地|厂里|打工|加班|开除|月薪|岗位|休假|奖金|出差|报销|考核|晋升|主管|工时|出勤|年资|假别|出粮|干活'
    matches: [下周出差]
    rejects: [下周出游]

not_for: [
  payday loan, time off season, paternity test,
  生产假, 转正方, 请假设, 请假装, 请假扮, 请假定, 请假想, 成绩效, 进入职场, 离婚, 抚养费,
  # Family, debt, property and criminal law speak of wages and pensions too.
  彩礼, 遗产, 继承, 遗嘱, 赡养, 夫妻共同, 婚前财产, 婚内, 出轨, 小三, 网贷, 高利贷, 催收, 信用卡逾期,
  担保人, 做担保, 连带责任保证, 民间借贷, 拆迁, 征地, 宅基地, 开发商, 二手房, 房产证, 购房合同,
  取保候审, 判几年, 判多久, 判多少, 量刑, 缓刑, 盗窃罪, 诈骗罪, 酒驾, 醉驾, 肇事逃逸, 加盟费,
]

# A program or an SQL query about staff goes to Code.
not_for_patterns:
  - name: a program or a query about staff
    regex: '```|sql (?:query|statement|语句)|database (?:to|for|schema|table)|write an? (?:\w{1,12} )?(?:function|program|query)\b'
    matches: [write a function for payroll]
    rejects: [write a leave request]
    timed: false
  - name: a program about staff, in Chinese
    regex: '写[^，。]{0,8}(?:程序|代码|个函数|sql)|数据库表'
    matches: [写个程序算工资]
    rejects: [写请假条]

examples:
  # Leave
  - I want to take leave next week
  - can I take Friday off
  - I need to book a week off in August
  - how much leave do I have left
  - how many holidays do I get a year
  - how much vacation have I used so far
  - has anyone approved my vacation yet
  - put in a request for vacation from the 3rd to the 10th
  - cancel the leave I applied for
  - does unused holiday carry over to next year
  - how quickly do I accrue vacation
  - I have 20 days of leave and took 6, how many are left
  - I am ill and cannot come to work today
  - do I need a doctor's note for two days of absence
  - my wife is having a baby, what leave can I take
  - I am pregnant, when do I have to tell my manager
  - am I paid while on jury duty
  - is the office closed on public holidays
  - my manager rejected my holiday request
  - I'd like to schedule some vacation at work
  - check whether my vacation was accepted
  - count the days I have taken off since January
  - how many work days have I missed
  - what is the rule on taking leave during probation
  - what types of leave are employees entitled to
  - can I buy, sell or cash out extra leave
  - I feel unwell and will not be in this morning
  - can I take half a day or leave early tomorrow
  - I joined in June and get 24 days a year, how much leave have I accrued
  - how much notice do I need to give before booking 2 weeks of holiday
  - I work 4 days a week, how is my holiday pro-rated
  # Hours and attendance
  - what are our working hours
  - can I work from home two days a week
  - am I allowed to work remotely from another country
  - I forgot to clock in this morning
  - what happens if I am late for work
  - how long is my lunch break
  - can I swap shifts with a colleague
  - how is overtime calculated for weekend work
  - can I go from full time to part time
  - my boss makes me work 60 hours a week
  # Pay, tax and expenses
  - when will I be paid next
  - what day does our salary come in
  - how often are employees paid
  - how much do I earn in a year here
  - what is my income before taxes
  - tell me what I make at my job
  - what hourly rate am I on
  - I was underpaid last month
  - why was so much deducted from my check
  - my wages are two months late
  - change the bank account that my earnings go into
  - have my check deposited automatically
  - how do I ask for a raise
  - when are bonuses and commission paid out
  - what is the salary range for my level
  - what is my total compensation
  - is the company paying below minimum wage
  - where do I get my year-end tax form from work
  - how do I claim expenses for a business trip
  - does the company cover mileage, meals and relocation
  - when do my stock options vest
  - what is my current annual salary
  - how much money does my job bring in
  - when did my last check come and when is the next one due
  - is there a cost of living increase in pay this year
  - how are salaries, increments and allowances decided
  - can I get an advance or a loan from the company
  - my tax code at work looks wrong
  - my boss owes me 2,500 for the last 6 weeks and has not paid
  - I worked 50 hours and was only paid for 38, how much am I owed
  - they took 150 out of my pay for a till shortage, is that allowed
  # Benefits
  - what benefits do employees get
  - what does my health insurance cover
  - which insurance plan am I on
  - I want to switch to a different medical insurance policy
  - how do I add my spouse and dependents to my coverage
  - do we have dental and vision
  - what is the deductible and premium on the company plan
  - how do I enroll in or update my insurance
  - change the beneficiary of my group life insurance
  - does the company match retirement contributions
  - move my retirement account over from my old job
  - how much goes into my pension
  - am I eligible for gratuity after five years of service
  - is there a training budget or tuition assistance
  - do staff get a gym, childcare or commuter allowance
  - are interns and contractors entitled to perks
  - what are my health benefits
  - which healthcare provider and plan do I have
  - I need to sign up for new insurance
  - how do I change my insurance
  - when does my coverage start as a new joiner
  - does the company offer counselling or a wellness program
  # Joining, conduct and leaving
  - who do I speak to in HR
  - I have a question for HR
  - what documents do I bring on my first day of work
  - how long is probation for new employees
  - when does my contract get renewed
  - update my address and emergency contact in my employee record
  - I lost my staff badge
  - what is the office dress code
  - what is the policy on gifts, side jobs and conflicts of interest
  - does the company do drug tests or background checks
  - where is the code of conduct
  - how do I refer a friend for an open position
  - how does the hiring process work here
  - can I apply for a role in another department
  - what are the criteria for promotion
  - when is my next appraisal
  - is the compliance training mandatory
  - how do I file a complaint about my supervisor
  - a coworker is bullying me
  - I am being discriminated against at work
  - I was injured on the job, what should I do
  - can they fire me without a warning
  - I was dismissed while on leave, what are my rights
  - I want to resign
  - I want to quit my job, so how early must I give notice
  - what happens to my insurance when I leave the company
  - I need a reference letter from the company
  - can an employer terminate an employee for joining a union
  - what is the retirement age for staff
  - what are an employee's rights during a restructuring
  - what is the company's policy on smoking, alcohol and social media in the workplace
  - can employees date a colleague or hire a relative
  - how do I see my personnel file
  - who approves my requests when my line manager is away
  - is my position exempt or non-exempt, permanent or temporary
  - how do I report an unsafe workplace or an ethics violation
  - are there career development and mentoring opportunities for staff
  - do I have to return my laptop on my last working day
  - what is the procedure for recruiting and interviewing a candidate for my team
  - salary
  - bonus
  - overtime
  - promotion
  - termination of employment
  - employee benefits
  - leave and vacation
  - my manager
  - workplace rules
  - I was let go after 9 years with 1 week of pay, how much should I get
  - they reduced me from 5 shifts to 2 after I said I was pregnant
  - may staff accept presents or hospitality from suppliers and vendors
  - how do I request an ergonomic chair or desk at the office
  # Policies, as a staff FAQ asks about them
  - what is the policy on personal calls and internet use at work
  - what is the travel and expenses policy
  - what is our policy on tardiness and absences
  - is there a policy about visitors, pets or children in the workplace
  - does the company have an equal opportunity and diversity policy
  - what is the whistleblowing procedure
  - how do I report misconduct anonymously
  - will I face retaliation if I raise a concern
  - what counts as harassment or discrimination
  - what happens after a written warning
  - how do I appeal a suspension or a demotion
  - how are conflicts between employees and managers resolved
  - what confidential information may employees share
  - can my manager read my work email
  - can the company monitor or search its staff
  - how do I report an absence or call out of a shift
  - who do I notify when I am running late for my shift
  - how many unexcused absences are allowed
  - does commuting or training count as working time
  - how many hours a week count as full time
  - what are the core hours, and is the schedule flexible
  - are meal and rest breaks paid
  - do I get extra pay for nights, on-call duty or bank holidays
  - can I reduce my hours or job share
  - how many days must I be in the office under the hybrid policy
  - will the company pay for my home office equipment
  - what happens if the workplace closes for bad weather
  - which holidays are observed this year
  - can I borrow leave from next year or donate it to a coworker
  - can I extend my leave or return to work early
  - what leave is there for a death in the family
  - is there leave for military service, voting or volunteering
  - how do I get time to care for a sick child or parent
  - what support is there for new mothers returning to work
  - how do I submit receipts to get my money back from the company
  - who approves my expenses and when are they paid back
  - am I eligible for a company car, phone or parking space
  - how are merit increases and incentives determined
  - how do I negotiate my starting salary or a job offer
  - am I paid weekly, biweekly or monthly
  - why is my wage different from a colleague's in the same role
  - what are these deductions and garnishments on my earnings statement
  - how do I change my withholding allowances
  - I was overpaid by the company, must I repay it
  - is there profit sharing or an employee stock purchase plan
  - how much does the employer contribute to retirement savings
  - when am I vested, and can I change my contribution rate
  - how do I add a newborn or domestic partner to my plan
  - what is a qualifying life event
  - can I opt out of or waive medical coverage
  - are prescriptions, therapy and glasses covered by our plan
  - do part-timers and temps qualify for benefits
  - is there a waiting period before benefits begin
  - what is a flexible spending account
  - how do I claim disability or an injury at work
  - how does the referral program for employees work
  - is there a recognition, service award or mentorship program
  - what courses and conferences will the company sponsor
  - how is performance rated, and how do I set my goals
  - how do I give feedback on my manager
  - what is the career path for my job title and grade
  - where are internal vacancies posted
  - can I relocate or transfer to another office
  - what happens at orientation
  - what is the status of my job application with the recruiter
  - can former employees be rehired
  - how do I get a copy of my contract or job description
  - how do I update a surname or marital status in the HR system
  - I need proof that I work here for a visa or a landlord
  - will the company help with my work permit
  - what does at-will employment mean
  - what is the difference between an employee and an independent contractor
  - when do I get my last wages and settlement after resigning
  - can I withdraw my resignation or shorten my notice
  - am I entitled to compensation if my position is eliminated
  - how do I tell my boss that I am leaving for another job
  - my boss yells at me and my team lead micromanages
  - how should I handle a difficult colleague
  - my coworker and I do not get along, should I go to management
  - I am burned out and my workload is too high
  - can my boss cut my hours or change my duties
  - can I be forced to work on my rest day
  - misconduct
  - absence from work
  - receipts and expenses
  - retirement contributions
  - hiring and recruitment
  - staff training
  - employer
  - coworker
  - wages
  - resignation
  - what is discrimination
  - what is unlawful harassment
  - may I bring a representative to a disciplinary meeting
  - how do I write a review and set objectives for someone I supervise
  - what are the stages of the yearly performance cycle
  - where are the benefits and tax forms, and when is the deadline to hand them in
  - where can I view my pay details
  - what is the policy on flights, hotels and meals when travelling for work
  - is there a reward for a referral
  - how do I enroll in the dental or vision plan

  # Casual wording. Each names a workplace subject, or the classifier would learn only the style
  - could you tell me how much I am paid
  - what wage do I make a month
  - remind me when I was last paid
  - how many holiday days have I left to take
  - tell me which health plan I have
  - my wages were less than usual this month
  - my wages have not come through
  - the new starter earns more than I do
  - are we getting a rise this year
  - will there be a bonus, and who gets one
  - do trainees, apprentices and temps get paid the same
  - are staff paid if the site is shut
  - claiming back a client dinner or taxi fare
  - mileage for driving to a client
  - will the firm cover my exam fees or subscriptions
  - a letter from the company stating my earnings
  - I won't make it in to work on Monday
  - too ill for my shift, who should I ring
  - staying home from work with a sick child
  - days off for a funeral
  - extra days off for my wedding
  - a medical appointment in working hours
  - how long off work after having a baby
  - leave for staff who adopt
  - do we have to work on New Year's Day
  - is the day after Thanksgiving a working day for us
  - does the office shut over the holidays
  - booking the last week of July off
  - what happens to the days I have not used by the end of the year
  - how soon after starting can I take a holiday
  - can my boss call me in on my holiday
  - can they refuse or cancel my holiday
  - do I have to work Saturdays and evenings
  - they changed my rota at the last minute
  - I keep being put on shifts that I cannot do
  - starting and finishing work earlier
  - dropping to a four-day working week
  - how many breaks in a working day
  - is travel between sites paid
  - where do I enter the hours that I worked
  - what time does the working day start
  - starting the job next week, what happens on the first day
  - what to wear to the office
  - are tattoos, piercings and jeans allowed at work
  - nobody has sent me my contract
  - when will my role be made permanent
  - my manager wants to extend my trial period
  - which manager do I report to
  - a change of surname in my staff record
  - moving up to a senior role
  - I was passed over for promotion
  - moving to a different team
  - are there any openings in the company
  - can I freelance or run a business outside work
  - is dating a teammate against company rules
  - can I use my work laptop for personal things
  - a teammate keeps making sexist or racist comments
  - my manager humiliates me and treats me unfairly
  - I do not feel safe at work
  - I slipped and hurt myself on shift
  - work is making me anxious, is there anyone I can talk to
  - adjustments to my job for a disability
  - called before management about my conduct
  - can they suspend or dismiss me for this
  - can I lose my job for being ill
  - one of my team is underperforming, what steps do I take
  - approval to recruit for a vacancy
  - what may I ask a candidate in an interview
  - I have been offered another job and want to leave
  - what is the payout if the company lets me go
  - retiring from the company next year
  - does the company help with nursery fees, a bike or a season ticket
  - putting my partner and kids on the company health cover
  - what perks come with the job
  - what are the responsibilities of an employee and a supervisor
  - are staff permitted to do this under the rules

  # 休假和考勤
  - 我想休假
  - 下周想休息两天，怎么申请
  - 我今年还剩多少假
  - 没休完的假期能留到明年吗
  - 生病了今天不能去上班
  - 家里有事，事假怎么扣钱
  - 怀孕了产检算出勤吗
  - 国庆节公司放几天
  - 法定节假日值班怎么算
  - 公司几点上班几点下班，午休多久
  - 早上打卡没打上怎么办
  - 迟到早退会被罚款吗
  - 可以申请居家远程办公吗
  - 周末加班需要领导审批吗
  - 每天工作十二个小时没有休息日合法吗
  - 夜班有没有补助
  - 公司要求我们天天加班，不加就扣钱
  - 单位安排保安连上 24 小时的班，合理吗
  - 厂里停产放假期间有没有生活费
  - 我是老师，生完孩子可以休多久
  - 明天上午想晚点到公司，要跟主管说吗
  - 外勤和出差申请在哪里提交
  # 薪酬和报销
  - 这个月几号发钱
  - 奖金什么时候发，怎么算
  - 为什么这个月到手少了，个税扣了多少
  - 我月薪 8000，税后实发多少
  - 出差的住宿和交通费怎么报销
  - 报销需要什么发票，多久到账
  - 公司有哪些补贴和福利
  - 员工体检和团建怎么安排
  - 期权什么时候可以行权
  - 公司随意罚员工的款，可以投诉吗
  - 给老板打工半年，一分钱都没拿到
  - 工程完工了，工人的钱一直没有结
  - 中介介绍进厂，说好的补贴不给了
  - 店里压了我一个月的钱不发
  - 试用和实习期间的待遇是多少
  # 保险和退休
  - 单位没给我交保险怎么办
  - 换了城市工作，医保怎么转移
  - 断缴了几个月可以补缴吗
  - 交满十五年退休后能领多少养老金
  - 上班时受伤了，单位应该怎么赔偿
  - 下班路上出车祸，公司有责任吗
  - 在工地干活摔伤，老板不给医药费
  - 在厂里手被机器压伤，鉴定为十级能赔多少
  - 员工在岗位上突发疾病去世，家属有什么待遇
  - 老板没有给工人买保险，出了事故谁负责
  - 工作中手指骨折，住院期间的费用由单位出吗
  - 在车间操作设备时被砸伤，怎么申请认定
  - 我爸在工厂上班时出了意外，厂方不管
  - 职工去世后的丧葬费和抚恤金怎么领
  - 女职工多少岁可以退休，待遇怎么计算
  - 社会保障卡要单位办还是自己办
  # 入职、合同和离职
  - 新员工报到要带什么材料
  - 合同到期公司不续签有补偿吗
  - 工作一年了公司一直没和我签合同
  - 公司单方面解除合同，我能要求赔偿吗
  - 老板突然让我明天不用来了
  - 我不想干了，需要提前一个月说吗
  - 干了几天就走，老板不给钱怎么办
  - 包工头拖欠工钱，应该去哪里投诉
  - 工厂倒闭了，工人怎么拿到补偿
  - 公司搬迁，员工不愿意去怎么办
  - 单位扣着我的档案、证件和押金不还
  - 公司让我赔培训费和违约金
  - 孕期被公司劝退怎么维权
  - 申请仲裁告公司需要哪些证据
  - 临时工、实习生和正式职工待遇一样吗
  - 晋升和评职称有什么条件
  - 年度考核不合格会怎么样
  - 想换个部门，内部竞聘怎么申请
  - 内推和招聘的流程是什么
  - 被上司骚扰和排挤该找谁
  - 工牌丢了找人事补办吗
  - 公司的规章制度在哪里看
  - 我在这家公司工作了八年，现在公司要把我开除
  - 公司解散了，员工应该怎么维护自己的权益
  - 我在饭店当服务员，老板不让我走
  - 单位没经过我同意就调整了我的岗位和工作地点
  - 事业单位的编制人员和合同工有什么区别
  - 学校安排我们去企业实习，每天干活很久
  - 生病不能工作，公司要和我解除关系
  - 同事之间的矛盾可以向公司申诉吗
  - 加班申请
  - 报销
  - 晋升
  - 休假
  - 员工
  - 公司规定
  - 公司有班车、食堂和宿舍吗
  - 我在公司做了 6 年，每月 5000，被老板赶走了，可以拿多少钱
  - 我在店里上了 20 天班，说好 3500 一个月，只给了 800，还能要多少
  - 厂里 3 个月没发钱，一共欠我 15000，该找哪个部门
  - 公司出钱培训，约定干满 5 年，我 2 年就走要退多少
  - 在车间干活断了 1 根手指，住院 15 天，老板应该给多少
  - 当保安 2 年，值班时生病去世，单位该给家属多少钱
  - 骑手、司机和保洁与平台或单位之间算不算雇佣
  # 日常制度问答
  - 我的假还剩多少，在哪里查
  - 孩子生病了需要照顾，能休几天
  - 结婚可以休几天，要提供什么证明
  - 亲人去世可以休多久
  - 假条交给谁审批
  - 春节和五一的放假安排出来了吗
  - 大小周和单休符合规定吗
  - 一个月迟到几次会受处分
  - 忘带门禁卡，进不了办公室
  - 上下班时间可以调整吗
  - 出差住酒店和坐高铁的标准是多少
  - 出差期间的伙食补助怎么领
  - 打车费和招待费可以报吗
  - 发票抬头开错了，财务不给报
  - 备用金和借款怎么申请
  - 怎么更换发放收入的银行卡
  - 年底有没有双薪和过节费
  - 基本待遇由哪几部分构成
  - 今年什么时候普调，涨幅多少
  - 销售的佣金没有按约定发放
  - 公司给员工买商业医疗险吗，家属能参加吗
  - 生日、结婚和生育有礼金或慰问吗
  - 公司能帮忙办居住证和落户吗
  - 个人和单位的缴纳比例各是多少
  - 异地就医怎么备案，生育费用怎么报
  - 灵活就业人员怎么参保
  - 失业后可以领几个月的钱
  - 档案存放在哪里，怎么调档
  - 劳动保护用品由谁提供
  - 合同一般签几年，到期怎么续
  - 签了保密协议，跳槽有限制吗
  - 面试通过后多久发 offer，要做背景调查吗
  - 应届毕业生的实习期有多长
  - 新人培训有哪些课程，有导师吗
  - 考证和进修的学费公司出吗
  - 考核结果在哪里看，不认可怎么申诉
  - KPI 没完成会被降级或淘汰吗
  - 优秀员工怎么评选
  - 想调去外地的分公司
  - 领导故意刁难，逼我自己走人
  - 同事在办公室欺负我，向谁反映
  - 上班对着装有什么要求
  - 员工可以在外面做兼职吗
  - 违反公司纪律会被警告还是开除
  - 工作交接要办哪些手续
  - 走的时候公司不给开证明
  - 被优化了，N+1 怎么算
  - 退休返聘要签什么协议
  - 工会能帮职工做什么
  - 出差
  - 考核
  - 奖金
  - 上班
  - 招聘
  - 单位和职工
  - 今天不舒服，想在家休息一天，不去公司了
  - 下午有事，能提前两小时走吗
  # 台湾和香港
  - 公司可以不經同意就把我調到別的縣市嗎
  - 下班後主管用通訊軟體交辦工作算不算上班
  - 連續上班七天違法嗎
  - 做滿半年有幾天假
  - 颱風來沒辦法出勤，公司可以記曠職嗎
  - 忘了刷卡，出勤紀錄怎麼更正
  - 公司把我退保了，健保要怎麼轉出
  - 眷屬可以跟著我加保嗎
  - 雇主沒有足額提繳怎麼檢舉
  - 月領和一次領的退休給付哪個划算
  - 老闆要我簽自願走人的同意書
  - 定期契約到期不續約有錢拿嗎
  - 最低服務年限和違約金的約定有效嗎
  - 打工的學生也有基本保障嗎
  - 員工打破東西可以從月薪裡扣嗎
  - 被主管言語羞辱和性騷擾要向誰申訴
  - 哺乳時間和產檢怎麼給假
  - 事業單位應該置備哪些名冊和紀錄
  - 勞方和資方的會議多久開一次
  - 外籍移工的聘僱許可怎麼展延
  - 返工途中受傷，公司使唔使賠
  - 俾公司炒咗可以攞幾多錢
  - 人工遲咗一個星期都未出
  - 紅日要返工有冇補假
  - 年資中斷以後要重新算嗎
  - 假單送出去一直沒有人簽
  # 纠纷：口语的说法
  - 给私人老板干活，完工半年了还在推脱不结账
  - 帮人干活时从架子上掉下来，雇我的人该不该负责
  - 家人在矿上做事被砸断了腿，单位只肯出一点钱
  - 在厂区里滑倒骨折，算不算厂里的责任
  - 上班第二天就被机器割伤，还没来得及签合同
  - 常年在粉尘和噪音里工作，查出了病，单位不认
  - 出了次品，厂里要我照价赔偿还要罚款
  - 完不成指标就罚钱，公司这样做违法吗
  - 公司要注销了，临时才通知我们，该怎么办
  - 单位把我的材料弄丢了，影响以后的待遇
  - 年纪大了还在做保洁，被单位赶走有没有补偿
  - 招工时说好包吃包住，来了以后都不算数
  - 没有合同也没有记录，怎么证明我在这家公司干过
