version: 1
title: Data rules
summary: Write down what must be true of your data, and hear at once when it is not.
minutes: 20
