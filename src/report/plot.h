/* A figure in inline SVG. Places are shares of the two axes, from 0 to 1. */
#pragma once
#include "report/axis.h"

typedef enum { INK_FIRST, INK_SECOND } Ink;

typedef struct {
    GString *out;
    Axis x, y;
    int width, height; /* of the area inside the axes */
} Plot;

/* The names and the caption are markup. */
Plot plot_begin(GString *out, Axis x, Axis y, const char *x_name, const char *y_name, bool square);
void plot_end(const Plot *plot, const char *caption);

void plot_box(const Plot *plot, double left, double right, double bottom, double top, Ink ink);

/* Joins the points at which `y` is narrow enough to draw as one. */
void plot_line(const Plot *plot, const Interval *x, const Interval *y, size_t count, Ink ink);

void plot_mark(const Plot *plot, double x, double y, Ink ink);

/* `shades` has `side` rows of `side` cells, from the bottom: 0 to PLOT_SHADES - 1, or -1 for none.
 */
enum { PLOT_SHADES = 12 };
void plot_shades(const Plot *plot, const int *shades, int side);

/* A sentence to end a caption; empty for a linear scale. */
const char *plot_scale_note(const Axis *axis);
