name: code
description: Programming, debugging and developer tools
triggers: [python, java, javascript, c++, sql, regex, bash, git, function, 函数, 代码, 编程]
not_for: [dress code, python eat]
