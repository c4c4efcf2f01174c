int x; /* open
int y;
// ---- expected
error: unterminated /* comment
  ┌─ errors/open_comment.cl:1:8
  │
1 │ int x; /* open
  │        ^^

(declare int (x))
