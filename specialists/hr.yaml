name: hr
description: Pay, holidays, social insurance, benefits and employment contracts
triggers: [vacation days, sick leave, annual leave, payslip, salary, 请假, 年假, 工资, 社保, 劳动合同]
cost: 2
