# SPDX-License-Identifier: GPL-2.0
root: true
extends: eslint:recommended
env:
  browser: true
  es2020: true
parserOptions:
  ecmaVersion: 2020
