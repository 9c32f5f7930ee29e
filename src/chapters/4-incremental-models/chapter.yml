version: 1
title: Incremental models
summary: Run only what changed, report daily revenue, and merge in corrections.
minutes: 25
