format_version: 1
description: Two rhymed lines.
scheme: AA
meter: iambic pentameter
