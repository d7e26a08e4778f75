format_version: 1
description: Five lines in triple time.
scheme: AABBA
meter: wswwswws, wswwswws, wswws, wswws, wswwswws
