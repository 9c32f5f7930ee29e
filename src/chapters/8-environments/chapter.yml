version: 1
title: Environments and production
summary: Try a change in safety, promote it, publish a table, and run from the command line.
minutes: 20
