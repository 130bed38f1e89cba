#include "report/plot.h"

#include <math.h>

/* Coordinates are whole tenths of a pixel, so that no locale can put a comma in them. */
enum {
    UNIT = 10,
    WIDTH = 250 * UNIT,
    HEIGHT = 180 * UNIT,
    LEFT = 56 * UNIT,
    RIGHT = 14 * UNIT,
    TOP = 24 * UNIT,
    BOTTOM = 38 * UNIT,
};

static const char *const inks[] = {[INK_FIRST] = "first", [INK_SECOND] = "second"};

static int across(const Plot *plot, double share) { return (int)lround(share * plot->width); }
static int down(const Plot *plot, double share) { return (int)lround((1 - share) * plot->height); }

static void write_label(const Plot *plot, int x, int y, const char *anchor, const char *markup)
{
    g_string_append_printf(plot->out, "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%s</text>\n",
                           x / UNIT, y / UNIT, anchor, markup);
}

/* Shapes are drawn in tenths, and text in pixels. */
static void open_path(const Plot *plot, const char *kind, const char *ink)
{
    g_string_append_printf(plot->out, "<path transform=\"scale(.1)\" class=\"%s %s\" d=\"", kind,
                           ink);
}

static void close_path(const Plot *plot) { g_string_append(plot->out, "\"/>\n"); }

static void write_ticks(const Plot *plot)
{
    g_autoptr(GArray) x_ticks = axis_ticks(&plot->x);
    g_autoptr(GArray) y_ticks = axis_ticks(&plot->y);
    g_autoptr(GString) rules = g_string_new(NULL);
    g_string_printf(rules, "M0 0H%dV%dH0z", plot->width, plot->height);
    for (size_t i = 0; i < x_ticks->len; i++) {
        const Tick *tick = &g_array_index(x_ticks, Tick, i);
        g_string_append_printf(rules, "M%d 0V%d", across(plot, tick->share), plot->height);
        write_label(plot, across(plot, tick->share), plot->height + 17 * UNIT, "middle",
                    tick->label);
    }
    for (size_t i = 0; i < y_ticks->len; i++) {
        const Tick *tick = &g_array_index(y_ticks, Tick, i);
        g_string_append_printf(rules, "M0 %dH%d", down(plot, tick->share), plot->width);
        write_label(plot, -5 * UNIT, down(plot, tick->share) + 4 * UNIT, "end", tick->label);
    }
    open_path(plot, "line", "rules");
    g_string_append(plot->out, rules->str);
    close_path(plot);
}

Plot plot_begin(GString *out, Axis x, Axis y, const char *x_name, const char *y_name, bool square)
{
    Plot plot = {out, x, y, WIDTH, square ? WIDTH : HEIGHT};
    g_string_append_printf(
        out, "<figure><svg role=\"img\" viewBox=\"%d %d %d %d\">\n<title>%s against %s</title>\n",
        -LEFT / UNIT, -TOP / UNIT, (LEFT + plot.width + RIGHT) / UNIT,
        (TOP + plot.height + BOTTOM) / UNIT, y_name, x_name);
    write_ticks(&plot);
    write_label(&plot, plot.width / 2, plot.height + 33 * UNIT, "middle", x_name);
    write_label(&plot, 0, -9 * UNIT, "start", y_name);
    return plot;
}

void plot_end(const Plot *plot, const char *caption)
{
    g_string_append_printf(plot->out, "</svg><figcaption>%s</figcaption></figure>\n", caption);
}

void plot_box(const Plot *plot, double left, double right, double bottom, double top, Ink ink)
{
    open_path(plot, "band", inks[ink]);
    g_string_append_printf(plot->out, "M%d %dH%dV%dH%dz", across(plot, left), down(plot, bottom),
                           across(plot, right), down(plot, top), across(plot, left));
    close_path(plot);
}

void plot_line(const Plot *plot, const Interval *x, const Interval *y, size_t count, Ink ink)
{
    open_path(plot, "line", inks[ink]);
    bool joined = false;
    for (size_t i = 0; i < count; i++) {
        double lo = axis_share(&plot->y, y[i].lo), hi = axis_share(&plot->y, y[i].hi);
        bool drawn = hi > 0 && lo < 1 && hi - lo < 0.01;
        if (drawn)
            g_string_append_printf(plot->out, "%c%d %d", joined ? 'L' : 'M',
                                   across(plot, axis_share(&plot->x, x[i].lo)), down(plot, hi));
        joined = drawn;
    }
    close_path(plot);
}

void plot_mark(const Plot *plot, double x, double y, Ink ink)
{
    open_path(plot, "mark", inks[ink]);
    g_string_append_printf(plot->out, "M%d %dh0", across(plot, x), down(plot, y));
    close_path(plot);
}

/* One path for each shade, made of runs of cells. */
void plot_shades(const Plot *plot, const int *shades, int side)
{
    for (int shade = 0; shade < PLOT_SHADES; shade++) {
        g_string_append_printf(plot->out, "<g opacity=\"%d%%\">",
                               8 + 92 * shade / (PLOT_SHADES - 1));
        open_path(plot, "shade", inks[INK_FIRST]);
        for (int cell = 0; cell < side * side; cell++) {
            if (shades[cell] != shade)
                continue;
            int row = cell / side, first = cell % side;
            while ((cell + 1) % side != 0 && shades[cell + 1] == shade)
                cell++;
            int left = across(plot, (double)first / side);
            g_string_append_printf(
                plot->out, "M%d %dH%dV%dH%dz", left, down(plot, (double)row / side),
                across(plot, (cell % side + 1.0) / side), down(plot, (row + 1.0) / side), left);
        }
        close_path(plot);
        g_string_append(plot->out, "</g>");
    }
}

const char *plot_scale_note(const Axis *axis)
{
    static const char *const notes[] = {
        [SCALE_LINEAR] = "",
        [SCALE_LOG] = " The scale is logarithmic.",
        [SCALE_LOG_LOG] = " The scale is doubly logarithmic.",
    };
    return notes[axis->scale];
}
