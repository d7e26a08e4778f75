format_version: 1
description: Blank verse.
scheme: xxxx xxxx
meter: iambic pentameter
turn: 5
