int integers[] = { 0, 017, 0x1Fu, 0b101, 1UL, 2lu, 3ll, 18446744073709551615 };
int characters[] = { 'a', '\n', '\377', '\x41', 'ab', true };
char text[] = "a\tb" "\x41\101\u00e9" "é\"";
// The last of each line lies just above a tie, which rounding through double would lose.
float floats[] = { 1.f, .5F, 1e2f, 0x1.8p1f, 0x1p-149f, 1e39f, 1.000000059604644775390626f };
half halves[] = { 1.0h, 0x1.ffcp15h, 1.00048828125000000000001h };
double doubles[] = { 0.1, 0x.8p1, 09.5, 1.000000059604644775390626 };
// ---- expected
(declare int (integers (array) = {0_8 15_8 31_16u 5_2 1ul 2ul 3l 18446744073709551615}))
(declare int (characters (array) = {char(97) char(10) char(-1) char(65) char(24930) bool(true)}))
(declare char (text (array) = "a\tbAA\xc3\xa9\xc3\xa9\""))
(declare float (floats (array) = {float:3f800000 float:3f000000 float:42c80000 float:40400000 float:1 float:7f800000 float:3f800001}))
(declare half (halves (array) = {half:3c00 half:7bff half:3c01}))
(declare double (doubles (array) = {double:3fb999999999999a/3dcccccd double:3ff0000000000000/3f800000 double:4023000000000000/41180000 double:3ff0000010000000/3f800001}))
