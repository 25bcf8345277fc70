- id: refchoice
  name: refchoice check
  description: Finds unclear pronouns, needless names and switches between "it" and "they".
  entry: refchoice check
  language: python
  files: \.(md|markdown|rst|txt)$
  exclude: (^|/)(CMakeLists|CMakeCache|robots|requirements(-\w+)?)\.txt$
  require_serial: true
