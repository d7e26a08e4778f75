format_version: 1
description: A Shakespearean sonnet.
scheme: ABAB CDCD EFEF GG
meter: iambic pentameter
turn: 9
