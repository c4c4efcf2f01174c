#include "absent.h"
not parsed;
// ---- expected
error: 'absent.h' file not found
  ┌─ errors/missing_header.cl:1:10
  │
1 │ #include "absent.h"
  │          ^^^^^^^^^^
  │
  = use -I to name the folder that holds it
