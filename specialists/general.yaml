name: general
description: Everything else
examples: [tell me a joke, 你好]
