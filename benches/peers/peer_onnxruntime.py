"""ONNX Runtime, with all rows in one call and the output buffer bound beforehand."""

from functools import partial

import numpy as np
import onnxruntime
from onnx import helper, numpy_helper

from case import THREAD_COUNTS, Case, Result, Work


def model_for(case: Case) -> bytes:
    nodes, constants, source = [], [], "x"
    layers = case.random_layers(case.sizes)
    for index, layer in enumerate(layers):
        names = [f"weights{index}", f"biases{index}"]
        constants += list(map(numpy_helper.from_array, layer, names))
        nodes.append(helper.make_node("Gemm", [source, *names], [f"net{index}"]))
        last = index == len(layers) - 1
        source = "y" if last else f"hidden{index}"
        activation = "Softmax" if last else case.activation.capitalize()
        nodes.append(helper.make_node(activation, [f"net{index}"], [source]))
    element = helper.np_dtype_to_tensor_dtype(np.dtype(case.dtype))
    x = helper.make_tensor_value_info("x", element, [case.rows, case.inputs])
    y = helper.make_tensor_value_info("y", element, [case.rows, case.outputs])
    graph = helper.make_graph(nodes, "network", [x], [y], constants)
    model = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", 17)])
    return model.SerializeToString()


def predictor(case: Case, threads: int) -> Work:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(model_for(case), options, ["CPUExecutionProvider"])
    binding = session.io_binding()
    binding.bind_cpu_input("x", case.x)
    output = onnxruntime.OrtValue.ortvalue_from_shape_and_type(
        [case.rows, case.outputs], case.x.dtype.type
    )
    binding.bind_ortvalue_output("y", output)
    return partial(session.run_with_iobinding, binding)


def measure(case: Case) -> Result:
    onnxruntime.disable_telemetry_events()
    ways = [predictor(case, threads) for threads in THREAD_COUNTS]
    return Result(case.best_rate(case.rows, ways), None, onnxruntime.__version__)
