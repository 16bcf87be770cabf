#!/bin/sh
# Creates or upgrades Temporal's tables. It runs at every start.
set -eu

bring_up_to_date() {
  temporal-sql-tool --plugin postgres12 --db "$1" setup-schema -v 0.0
  temporal-sql-tool --plugin postgres12 --db "$1" update-schema -d "$SCHEMAS/$2/versioned"
}

bring_up_to_date temporal temporal
bring_up_to_date temporal_visibility visibility
