char *s = "open;
int x;
// ---- expected
error: missing terminating " character
  ┌─ errors/open_string.cl:1:11
  │
1 │ char *s = "open;
  │           ^^^^^^
