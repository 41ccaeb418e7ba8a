/* fann WORK SECONDS EPOCHS ROWS SIZE SIZE..., run in the folder of x.f32 and y.f32.
 * Prints rows a second and, when it trains for EPOCHS > 0, the training accuracy. */
#include <floatfann.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

static void read_rows(const char *path, float **rows, unsigned count, unsigned width) {
    FILE *file = fopen(path, "rb");
    for (unsigned row = 0; row < count; row++) {
        if (!file || fread(rows[row], sizeof(float), width, file) != width) {
            fprintf(stderr, "%s: expected %u rows of %u numbers\n", path, count, width);
            exit(1);
        }
    }
    fclose(file);
}

static unsigned largest(const float *values, unsigned count) {
    unsigned best = 0;
    for (unsigned i = 1; i < count; i++)
        if (values[i] > values[best]) best = i;
    return best;
}

static double accuracy(struct fann *network, struct fann_train_data *data) {
    unsigned right = 0, classes = data->num_output;
    for (unsigned row = 0; row < data->num_data; row++)
        right += largest(fann_run(network, data->input[row]), classes) ==
                 largest(data->output[row], classes);
    return (double)right / data->num_data;
}

static double time_one_pass(struct fann *network, struct fann_train_data *data, int trains) {
    double start = now();
    if (trains)
        fann_train_epoch(network, data);
    else
        for (unsigned row = 0; row < data->num_data; row++) fann_run(network, data->input[row]);
    return now() - start;
}

int main(int argc, char **argv) {
    if (argc < 7) {
        fputs("usage: fann WORK SECONDS EPOCHS ROWS SIZE SIZE...\n", stderr);
        return 1;
    }
    int trains = strcmp(argv[1], "predict-one") != 0, rprop = strcmp(argv[1], "rprop") == 0;
    double seconds = atof(argv[2]);
    unsigned epochs = trains ? atoi(argv[3]) : 0, rows = atoi(argv[4]);
    unsigned layers = argc - 5, sizes[layers];
    for (unsigned layer = 0; layer < layers; layer++) sizes[layer] = atoi(argv[5 + layer]);

    struct fann_train_data *data = fann_create_train(rows, sizes[0], sizes[layers - 1]);
    read_rows("x.f32", data->input, rows, data->num_input);
    if (trains) read_rows("y.f32", data->output, rows, data->num_output);

    struct fann *network = fann_create_standard_array(layers, sizes);
    srand(1);
    fann_randomize_weights(network, -0.1f, 0.1f);
    /* FANN doubles a sigmoid's steepness: these are tanh and the logistic function. */
    fann_set_activation_function_hidden(network, FANN_SIGMOID_SYMMETRIC);
    fann_set_activation_steepness_hidden(network, 1);
    fann_set_activation_function_output(network, trains ? FANN_SIGMOID : FANN_LINEAR);
    fann_set_activation_steepness_output(network, trains ? 0.5f : 1);
    fann_set_train_error_function(network, FANN_ERRORFUNC_LINEAR);
    fann_set_training_algorithm(network, rprop ? FANN_TRAIN_RPROP : FANN_TRAIN_INCREMENTAL);
    fann_set_learning_rate(network, 0.1f);
    fann_set_learning_momentum(network, 0);

    for (unsigned epoch = 0; epoch < epochs; epoch++) fann_train_epoch(network, data);
    double quality = epochs ? accuracy(network, data) : 0;

    double fastest = time_one_pass(network, data, trains), deadline = now() + seconds;
    for (int repeat = 0; repeat < 3 || now() < deadline; repeat++)
        fastest = fmin(fastest, time_one_pass(network, data, trains));

    printf("%f\n", rows / fastest);
    if (epochs) printf("%f\n", quality);
    fann_destroy(network);
    fann_destroy_train(data);
    return 0;
}
