/* What generated C calls. A file gets only the functions that it needs, so an empty line may stand
 * only between two functions, and none may call a later one. functions.rs is the same in Rust. */

static int is_gap(input value, const input *markers, long marker_count) {
    for (long i = 0; i < marker_count; i++) {
        if (value == markers[i]) return 1;
    }
    return isnan(value);
}

/* Each input has a centre, a factor, a shift, and what stands in for a gap. */
static int scale(real *to, const input *from, long count, const input *scales, const input *markers, long marker_count) {
    for (long i = 0; i < count; i++, scales += 4) {
        const int gap = is_gap(from[i], markers, marker_count);
        to[i] = (real)(gap ? scales[3] : (from[i] - scales[0]) * scales[1] + scales[2]);
        if (!gap && !isfinite(to[i] * to[i])) return 0;
    }
    return 1;
}

/* Each value has a centre and a factor. */
static void rescale(real *values, long count, const real *scales) {
    for (long i = 0; i < count; i++, scales += 2) values[i] = (values[i] - scales[0]) * scales[1];
}

/* Draws in long tails. */
static void compress(real *values, long count) {
    for (long i = 0; i < count; i++) {
        const real size = MATH(log)(1 + MATH(fabs)(values[i]));
        values[i] = values[i] < 0 ? -size : size;
    }
}

/* A place after those of the codes is for a gap. An unseen label leaves them all 0. */
static void one_hot(real *to, long places, const input *from, const input *codes, long count, const input *markers, long marker_count) {
    long place = 0;
    while (place < count && codes[place] != *from) place++;
    if (place < count || (place < places && is_gap(*from, markers, marker_count))) to[place] = 1;
}

/* Fills gaps from the row before. The newest row comes first, and the first stands in for earlier ones. */
static void take_row(real *row, long count, real *recent, long kept, const real *first, real *started) {
    for (long i = 0; i < count; i++) {
        if (isnan(row[i])) row[i] = *started > 0 ? recent[i] : first[i];
    }
    for (long i = kept - 1; i >= 0; i--) {
        recent[i] = i >= count && *started > 0 ? recent[i - count] : row[i % count];
    }
    *started = 1;
}

static void add(real *to, const real *from, long count) {
    for (long i = 0; i < count; i++) to[i] += from[i];
}

static void copy(real *to, const real *from, long count) {
    for (long i = 0; i < count; i++) to[i] = from[i];
}

static real add_dot(real sum, const real *a, const real *b, long count) {
    for (long i = 0; i < count; i++) sum += a[i] * b[i];
    return sum;
}

/* Each block of units reads only its own block of inputs. */
static void add_product(real *to, long units, const real *from, long inputs, const real *weights, long blocks) {
    const long height = units / blocks, width = inputs / blocks;
    for (long unit = 0; unit < units; unit++) {
        to[unit] = add_dot(to[unit], weights + unit * width, from + unit / height * width, width);
    }
}

/* A line with a slope on each side of zero: a rectifier, if the first is 0. */
static void bent_line(real *values, long count, real below, real above) {
    for (long i = 0; i < count; i++) values[i] *= values[i] > 0 ? above : below;
}

static void ramp(real *values, long count, real slope, real low, real high) {
    for (long i = 0; i < count; i++) {
        const real y = slope * values[i];
        values[i] = y < low ? low : y > high ? high : y;
    }
}

static void threshold(real *values, long count, real cutoff, real low, real high) {
    for (long i = 0; i < count; i++) {
        if (!isnan(values[i])) values[i] = values[i] < cutoff ? low : high;
    }
}

static void sigmoid(real *values, long count, real gain) {
    for (long i = 0; i < count; i++) {
        const real power = MATH(exp)(-MATH(fabs)(gain * values[i]));
        values[i] = (values[i] < 0 ? power : 1) / (1 + power);
    }
}

static void hyperbolic_tangent(real *values, long count, real gain) {
    for (long i = 0; i < count; i++) values[i] = MATH(tanh)(gain * values[i]);
}

static void softsign(real *values, long count) {
    for (long i = 0; i < count; i++) values[i] /= 1 + MATH(fabs)(values[i]);
}

static long largest(const real *values, long count) {
    long best = 0;
    for (long i = 1; i < count; i++) {
        if (values[i] > values[best]) best = i;
    }
    return best;
}

static void softmax(real *values, long count) {
    const real most = values[largest(values, count)];
    real total = 0;
    for (long i = 0; i < count; i++) total += values[i] = MATH(exp)(values[i] - most);
    for (long i = 0; i < count; i++) values[i] /= total;
}

static void signs(real *values, long count) {
    for (long i = 0; i < count; i++) values[i] = (real)((values[i] > 0) - (values[i] < 0));
}

/* Sweep 0 only fills in unknown cells. A field within the noise of zero is a tie, which leaves a known
 * cell as it is. A cycle comes back to the state that was noted at a power of two. */
static void settle(output *outcome, real *state, long units, real *fields, real *noted, const real *weights, const unsigned short *order) {
    const real noise = 64 * ROUNDING * MATH(sqrt)(add_dot(0, fields, fields, units) / (real)units);
    *outcome = 3;
    for (int sweep = 0; sweep <= 1000; sweep++) {
        int moved = 0, same = 1;
        for (long i = 0; i < units; i++) {
            const long unit = order[i];
            const real old = state[unit];
            if (old == 0 || (sweep > 0 && old * fields[unit] < -noise)) {
                state[unit] = old != 0 ? -old : fields[unit] < -noise ? -1 : 1;
                for (long to = 0; to < units; to++) fields[to] += weights[to * units + unit] * (state[unit] - old);
                moved = 1;
            }
            same = same && state[unit] == noted[unit];
        }
        if (sweep == 0) continue;
        if (!moved) *outcome = 2;
        if (!moved || same) return;
        if ((sweep & (sweep - 1)) == 0) copy(noted, state, units);
    }
}

/* The outcomes are 0 stored, 1 inverted, 2 spurious and 3 cycle. The matching pattern follows. */
static void identify(output *outcome, const real *state, long units, const signed char *patterns, long cells) {
    outcome[1] = NAN;
    for (int inverted = 0; inverted < 2; inverted++) {
        for (long pattern = 0; pattern < cells / units && outcome[0] == 2; pattern++) {
            long i = 0;
            while (i < units && patterns[pattern * units + i] == (inverted ? -state[i] : state[i])) i++;
            if (i == units) {
                outcome[0] = (output)inverted;
                outcome[1] = (output)pattern;
            }
        }
    }
}

static void energy(output *to, const real *state, long units, const real *fields, const real *biases) {
    *to = (output)(add_dot(add_dot(0, state, fields, units), state, biases, units) / -2);
}

/* The squared Euclidean distance, or the cosine distance, with gaps left out. */
static real separation(const real *row, const real *weights, long count, int cosine) {
    real sum = 0, own = 0, other = 0;
    for (long i = 0; i < count; i++) {
        const real x = row[i], w = weights[i];
        if (isnan(x)) continue;
        if (cosine) {
            sum += x * w;
            own += x * x;
            other += w * w;
        } else {
            sum += (x - w) * (x - w);
        }
    }
    if (!cosine) return sum;
    own = MATH(sqrt)(own) * MATH(sqrt)(other);
    return own == 0 ? 1 : 1 - sum / own;
}

/* The unit, its x and y, and its distance; all gaps for a row with no values. */
static int winner(output *to, const real *row, long count, const real *weights, long weight_count, long width, int cosine) {
    real least = INFINITY;
    long gaps = 0;
    for (long i = 0; i < 4; i++) to[i] = NAN;
    while (gaps < count && isnan(row[gaps])) gaps++;
    if (gaps == count) return 1;
    for (long unit = 0; unit < weight_count / count; unit++) {
        const real distance = separation(row, weights + unit * count, count, cosine);
        if (distance < least) {
            least = distance;
            to[0] = (output)unit;
            to[1] = (output)(unit % width);
            to[2] = (output)(unit / width);
        }
    }
    to[3] = (output)(least < 0 ? 0 : cosine ? least : MATH(sqrt)(least));
    return isfinite(least);
}

/* Each output has a spread and a centre. */
static int unscale(output *to, const real *from, long count, const output *scales) {
    for (long i = 0; i < count; i++, scales += 2) {
        to[i] = (output)from[i] * scales[0] + scales[1];
        if (!isfinite(to[i])) return 0;
    }
    return 1;
}

static int classify(output *to, const real *from, long count, real cutoff) {
    for (long i = 0; i < count; i++) {
        if (!isfinite(from[i])) return 0;
    }
    *to = (output)(count == 1 ? *from > cutoff : largest(from, count));
    return 1;
}

/* A lone value is the probability of the second of two classes. */
static void probabilities(output *to, const real *from, long count) {
    if (count == 1) *to++ = 1 - (output)*from;
    for (long i = 0; i < count; i++) to[i] = (output)from[i];
}

static void look_up(output *outputs, long to, long at, const output *table) {
    outputs[to] = !table || isnan(outputs[at]) ? (output)NAN : table[(long)outputs[at]];
}

/* The bytes of the UTF-8 letter that starts a text, which must not be empty. */
static long letter_size(const char *text) {
    long size = 1;
    while ((text[size] & 0xC0) == 0x80) size++;
    return size;
}

/* Moves past the first letter of the text, if it is the first of `letters`. */
static int take_letter(const char **text, const char *letters) {
    const long size = letter_size(letters);
    for (long i = 0; i < size; i++) {
        if ((*text)[i] != letters[i]) return 0;
    }
    *text += size;
    return 1;
}

static const char *after_spaces(const char *text, const char *spaces) {
    const char *space = spaces;
    while (*space) space = take_letter(&text, space) ? spaces : space + letter_size(space);
    return text;
}

/* Whether, within any spaces, each letter of the text is that of the label or that of the other. */
static int same_word(const char *text, const char *label, const char *other, const char *spaces) {
    text = after_spaces(text, spaces);
    for (; *label; label += letter_size(label), other += letter_size(other)) {
        if (!take_letter(&text, label) && !take_letter(&text, other)) return 0;
    }
    return !*after_spaces(text, spaces);
}

static int agree(const output *found, long count, const output *expected, const output *tolerances) {
    for (long i = 0; i < count; i++) {
        const int is_near = found[i] - expected[i] <= tolerances[i] && expected[i] - found[i] <= tolerances[i];
        if (isnan(expected[i]) ? !isnan(found[i]) : !is_near) return 0;
    }
    return 1;
}
