struct view { global int *data; }; // note: the pointer is here
struct outer { struct view views[2]; };

kernel int a(void) { return 0; } // error: must return 'void'
static kernel void b(void) {} // error: cannot be 'static'
kernel void c(int *p) {} // error: must point to global, constant or local
kernel void d(global int *global *p) {} // error: pointer to a pointer
kernel void e(bool flag) {} // error: cannot have the type 'bool'
kernel void f(size_t n) {} // error: cannot have the type 'size_t'
kernel void g(event_t event) {} // error: cannot have the type 'event_t'
kernel void h(struct outer o) {} // error: cannot hold a pointer
kernel __attribute__((reqd_work_group_size(0, 1, 1))) void i(void) {} // error: three positive integers
__attribute__((reqd_work_group_size(1, 1, 1))) void j(void) {} // error: only a kernel
kernel __attribute__((vec_type_hint(void))) void k(void) {} // error: scalar or vector type
kernel void l(global size_t *sizes, global bool *flags, global struct view *views, local void *any) {}
