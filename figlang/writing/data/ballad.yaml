format_version: 1
description: Three stanzas in common meter.
scheme: xAxA xBxB xCxC
meter: iambic tetrameter, iambic trimeter
turn: 9
