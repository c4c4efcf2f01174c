void nothing(void) { return 1; } // error: cannot return a value
int something(void) { return; } // error: must return a value of type 'int'

kernel void run(global int *out, int n, float f)
{
    break; // error: not within a loop or a switch
    switch (n) { default: continue; } // error: not within a loop
    case 1:; // error: not within a switch
    switch (f) {} // error: needs an integer, not 'float'
    switch (n) {
    case 1: // note: previous case
    case 2 - 1: // error: duplicate case value 1
    case 5 ... 9:
    case 7: // error: duplicate case value 7
    case n: // error: needs an integer constant
    default:
    default:; // error: only one 'default'
    }
    goto inside; // error: into a statement expression
    n = ({ inside: n++; n; });
    switch (n) { case 0: n = ({ case 1: n++; n; }); } // error: into a statement expression
}
