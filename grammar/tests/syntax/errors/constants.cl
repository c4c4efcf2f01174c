int a[] = { 09, 1x, 0x, 99999999999999999999, 1.0ff, 1e, 0x1.0, '', '\400', 1 @ };
int b __attribute__((aligned(+)));
// ---- expected
error: unexpected character '@'
  ┌─ errors/constants.cl:1:79
  │
1 │ int a[] = { 09, 1x, 0x, 99999999999999999999, 1.0ff, 1e, 0x1.0, '', '\400', 1 @ };
  │                                                                               ^

error: invalid digit '9' in octal constant
  ┌─ errors/constants.cl:1:13
  │
1 │ int a[] = { 09, 1x, 0x, 99999999999999999999, 1.0ff, 1e, 0x1.0, '', '\400', 1 @ };
  │             ^^

error: invalid suffix 'x' on integer constant
  ┌─ errors/constants.cl:1:17
  │
1 │ int a[] = { 09, 1x, 0x, 99999999999999999999, 1.0ff, 1e, 0x1.0, '', '\400', 1 @ };
  │                 ^^

error: invalid suffix 'x' on integer constant
  ┌─ errors/constants.cl:1:21
  │
1 │ int a[] = { 09, 1x, 0x, 99999999999999999999, 1.0ff, 1e, 0x1.0, '', '\400', 1 @ };
  │                     ^^

error: integer literal is too large for any integer type
  ┌─ errors/constants.cl:1:25
  │
1 │ int a[] = { 09, 1x, 0x, 99999999999999999999, 1.0ff, 1e, 0x1.0, '', '\400', 1 @ };
  │                         ^^^^^^^^^^^^^^^^^^^^

error: invalid suffix 'ff' on floating constant
  ┌─ errors/constants.cl:1:47
  │
1 │ int a[] = { 09, 1x, 0x, 99999999999999999999, 1.0ff, 1e, 0x1.0, '', '\400', 1 @ };
  │                                               ^^^^^

error: exponent has no digits
  ┌─ errors/constants.cl:1:54
  │
1 │ int a[] = { 09, 1x, 0x, 99999999999999999999, 1.0ff, 1e, 0x1.0, '', '\400', 1 @ };
  │                                                      ^^

error: hexadecimal floating constant needs an exponent
  ┌─ errors/constants.cl:1:58
  │
1 │ int a[] = { 09, 1x, 0x, 99999999999999999999, 1.0ff, 1e, 0x1.0, '', '\400', 1 @ };
  │                                                          ^^^^^

error: empty character constant
  ┌─ errors/constants.cl:1:65
  │
1 │ int a[] = { 09, 1x, 0x, 99999999999999999999, 1.0ff, 1e, 0x1.0, '', '\400', 1 @ };
  │                                                                 ^^

error: escape sequence is not a value from 0 to 255
  ┌─ errors/constants.cl:1:69
  │
1 │ int a[] = { 09, 1x, 0x, 99999999999999999999, 1.0ff, 1e, 0x1.0, '', '\400', 1 @ };
  │                                                                     ^^^^^^

error: unexpected ')' in attribute
  ┌─ errors/constants.cl:2:31
  │
2 │ int b __attribute__((aligned(+)));
  │                               ^
