__LINE__ __FILE__ __COUNTER__ __COUNTER__
#def\
ine LO\
NG 1\
2 /* a comment
  in a directive */ + __LINE__
LONG // continued \
comment
??=define TRIGRAPH ??( "??!" ??)
TRIGRAPH
#line 100 "other.cl"
__LINE__ __FILE__
# 7 "marker.cl" 1 3
__LINE__
#warning renumbered
#line 0
#warning zero
// ---- expected
warning: renumbered [-W#warnings]
  ┌─ marker.cl:8:2
  │
8 │ #warning renumbered
  │  ^^^^^^^

warning: zero [-W#warnings]
  ┌─ marker.cl:1:2
  │
1 │ #warning zero
  │  ^^^^^^^

#line 1 "preprocess/lines.cl"
1 "preprocess/lines.cl" 0 1





12 + 7


[ "|" ]
#line 100 "other.cl"
100 "other.cl"
#line 7 "marker.cl"
7
