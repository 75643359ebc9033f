# Routes for an online shop's help desk. Replace them with your own.
# Only `name` is required. The other keys are evidence, the strongest first.

routes:
  - name: billing
    # Shapes that words cannot express: regular expressions, in single quotes.
    patterns: ['\bINV-\d{4,}']
    # Whole words or phrases, in any letter case and with any English ending.
    # Name the things (invoice), not the actions (make, get).
    triggers: [invoice, refund, receipt, credit card, 发票, 退款]
    # Sentences that count when more than half of their word pairs occur.
    templates: [charged twice for one order]
    # Its words are the weakest evidence, too weak to pass the gates alone.
    description: Payments and charges
    # Queries in your users' own words. They teach what the triggers miss.
    examples:
      - I want my money back
      - you took too much money from my bank
      - 这笔钱扣错了
    # A query that holds one of these never comes here.
    not_for: [tax refund]

  - name: shipping
    triggers: [parcel, delivery, tracking number, 快递, 物流]
    # The names of tools or skills that belong to the route.
    skills: [courier-lookup]
    description: Orders in transit
    examples:
      - my order has not arrived
      - when will the box get here
      - 东西怎么还没送到

  - name: account
    triggers: [password, log in, username, 密码, 登录]
    description: Access and profiles
    examples:
      - I am locked out
      - change the email address on my profile
      - 我的账号进不去了

# Queries that belong to no route. They teach what to refuse.
abstain:
  - tell me a joke
  - what is the weather like
  - 你好

# The leading route needs a score and a confidence, or the router abstains.
# `calibrate --write` finds the two numbers and saves them here, as `gates`.
