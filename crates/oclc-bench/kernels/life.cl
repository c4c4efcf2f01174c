// One generation of Conway's Game of Life on a torus, with a byte for each cell.

kernel void life(global const uchar *board, global uchar *next)
{
    int x = get_global_id(0), width = get_global_size(0);
    int y = get_global_id(1), height = get_global_size(1);

    int neighbours = 0;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            if (dx == 0 && dy == 0)
                continue;
            neighbours += board[(y + dy + height) % height * width + (x + dx + width) % width];
        }
    }
    next[y * width + x] = neighbours == 3 || (neighbours == 2 && board[y * width + x]);
}
