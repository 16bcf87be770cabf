#!/bin/sh
# Creates the namespace and its search attributes, if they are not there. It runs at every start.
set -eu

# The server listens before it serves, and takes a while to learn of a new namespace.
patiently() {
  tries=0
  until "$@"; do
    tries=$((tries + 1))
    [ "$tries" -lt 60 ] || return 1
    sleep 2
  done
}

has_namespace() {
  temporal operator namespace describe --namespace "$TEMPORAL_NAMESPACE" > /dev/null 2>&1 ||
    temporal operator namespace create --namespace "$TEMPORAL_NAMESPACE" --retention 2160h
}

patiently has_namespace
patiently temporal operator search-attribute create --namespace "$TEMPORAL_NAMESPACE" \
  --name Role --type Keyword --name Stage --type Keyword
# A worker that started before this works would run without the attributes.
patiently temporal workflow count --namespace "$TEMPORAL_NAMESPACE" \
  --query "Role = 'any' AND Stage = 'any'"
