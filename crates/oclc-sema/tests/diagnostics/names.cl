typedef struct { float width, height; } extent;
struct later; // note: declared here
int twice(int n) { return 2 * n; } // note: previous definition
int twice(int n) { return n + n; } // error: redefinition of 'twice'
int thrice(int n); // note: previous declaration
float thrice(int n); // error: conflicting types for 'thrice'
typedef int number;
typedef int number;
typedef float number; // error: redefinition of 'number'
enum colour { RED, GREEN, RED }; // error: redefinition of 'RED'
union colour *wrong; // error: tag of another kind
struct pair { int a; int a; }; // error: redefinition of 'a'

kernel void run(global extent *boxes, global struct later *opaque, int count)
{
    int count; // error: redefinition of 'count'
    int total = 0;
    totl += 1; // error: undeclared identifier 'totl'; did you mean 'total'?
    totl += 2;
    total = boxes->widht; // error: 'extent' has no member 'widht'; did you mean 'width'?
    total = boxes.width; // error: did you mean '->'?
    total = boxes[0]->width; // error: did you mean '.'?
    total = opaque->x; // error: 'struct later' is incomplete
    total = total.x; // error: 'int' is not a struct or a union
    total = twise(1); // error: undeclared function 'twise'; did you mean 'twice'?
    total = get_globl_id(0); // error: did you mean 'get_global_id'?
    total = below(); // error: undeclared function 'below' // note: defined further down
    total = total(1); // error: 'int' is not a function
    total = twice; // error: can only be called
    { int inner = 0; }
    total = inner; // error: undeclared identifier 'inner'
    goto finnish; // error: undeclared label 'finnish'; did you mean 'finish'?
finish: // note: previous definition
finish: // error: redefinition of 'finish'
    return;
}

int below(void) { return 1; }
