format_version: 1
description: A Petrarchan sonnet.
scheme: ABBA ABBA CDE CDE
meter: iambic pentameter
turn: 9
