version: 1
title: An ELT pipeline
summary: Load messy orders exactly as they are, then repair them in SQL.
minutes: 15
