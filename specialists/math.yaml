name: math
description: Arithmetic, algebra, geometry and word problems
triggers: [calculate, equation, square root, derivative, integral, probability, 等于几, 等于多少, 方程, 计算]
patterns:
  - '[\d)] ?[+*×÷^] ?[\d(]'
  - '\d ?(?:times|plus|minus|divided by|% of) \d'
