// The layers of a small neural network, for a batch of samples.

__kernel void dense(__global float *input, __global float *weights, __global float *bias,
                    __global float *output, unsigned int inputs, unsigned int outputs)
{
    unsigned int neuron = get_global_id(0);
    unsigned int sample = get_global_id(1);

    output[sample * outputs + neuron] = bias[neuron];
    for (unsigned int i = 0; i < inputs; i++)
        output[sample * outputs + neuron] += input[sample * inputs + i] * weights[i * outputs + neuron];
}

__kernel void activate(__global float *values)
{
    int i = get_global_id(0);
    values[i] = tanh(values[i]);
}
