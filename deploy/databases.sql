-- Shortlist and Temporal each own their databases, and cannot enter the other's.
\getenv app_password APP_DB_PASSWORD
\getenv history_password HISTORY_DB_PASSWORD

CREATE ROLE shortlist LOGIN PASSWORD :'app_password';
CREATE ROLE temporal LOGIN PASSWORD :'history_password';
CREATE DATABASE shortlist OWNER shortlist;
CREATE DATABASE temporal OWNER temporal;
CREATE DATABASE temporal_visibility OWNER temporal;
REVOKE ALL ON DATABASE shortlist, temporal, temporal_visibility FROM PUBLIC;
