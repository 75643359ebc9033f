# Queries, and where each should go. null means that the router should abstain.
# Word them differently from the routes' examples. Once you have a few dozen,
# split them: one file to tune with `calibrate`, and one kept for `holdout`.

- {query: Please send me last month's invoice, route: billing}
- {query: INV-20417 looks wrong, route: billing}
- {query: 我要申请退款, route: billing}
- {query: My parcel is late, route: shipping}
- {query: 帮我查一下快递, route: shipping}
- {query: I forgot my password, route: account}
- {query: 登录不了怎么办, route: account}

# Without cases like these, nothing shows that the gates are too low.
- {query: Who wrote Dune, route: null}
- {query: Explain how a tax refund works, route: null}
- {query: 今天天气真不错, route: null}
