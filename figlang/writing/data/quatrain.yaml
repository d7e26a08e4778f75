format_version: 1
description: Four lines, cross-rhymed.
scheme: ABAB
meter: iambic pentameter
