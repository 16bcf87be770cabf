#!/bin/sh
# Writes .env from .env.example, with a random value for each secret of our own. It never replaces a .env.
set -euC
cd "$(dirname "$0")/.."
umask 077

while IFS= read -r line; do
  case $line in
    *_PASSWORD= | SHORTLIST_WEBHOOK_SECRET= | SHORTLIST_SECRET_KEY=)
      printf '%s%s\n' "$line" "$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')" ;;
    *) printf '%s\n' "$line" ;;
  esac
done < .env.example > .env
echo "Wrote .env. Keep a copy: links in mail, and backups, need its SHORTLIST_SECRET_KEY."
