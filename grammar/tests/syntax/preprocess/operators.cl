#define str(x) #x
#define xstr(x) str(x)
#define cat(a, b) a ## b
#define cat3(a, b, c) [a ## b ## c]
#define N 4
#define hashes # ## #
#define DIR some/dir
str(  a  +
   b /* gone */ c ) str("q\n" '\'' \n) str() xstr(N) str(N) xstr(hashes) xstr(DIR/file.h);
cat(float, N) cat(, N) cat(N, ) cat(,) cat(1, e) cat(<<, =) cat(x y, z w) cat(c, at)(1, 2);
cat3(1,2,3) cat3(,2,3) cat3(1,,3) cat3(1,2,) cat3(,,3) cat3(,,);
#define all(...) f(__VA_ARGS__) #__VA_ARGS__
#define log(format, ...) p(format, ## __VA_ARGS__)
#define named(first, rest...) first: rest
all() all(a,  b) log("x") log("x", N, 2) named(1, 2, 3);
%:define di(a, b) a %:%: b <: %:a :>
di(x, y) str(<%);
#define minus -
#define id(x) x
-minus minus- id(a)id(b) id(1e)+1 id(/)id(*) id(.)id(5);
// ---- expected
#line 8 "preprocess/operators.cl"
"a + b c"
"\"q\\n\" '\\'' \n" "" "4" "N" "##" "some/dir/file.h";
floatN 4 4 1e <<= x yz w cat(1, 2);
[123] [ 23] [13] [12] [ 3] [];



f() "" f(a, b) "a, b" p("x") p("x", 4, 2) 1: 2, 3;

xy <: "x" :> "<%";


- - - - a b 1e +1 / * . 5;
