version: 1
title: More ways to transform
summary: Inputs by name and by place, snippets that nodes share, and Python.
minutes: 20
