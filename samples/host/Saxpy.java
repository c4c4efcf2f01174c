// Runs kernels/saxpy.cl through LWJGL 2 (Debian's liblwjgl-java), and checks the result.
//
//   java -cp /usr/share/java/lwjgl.jar samples/host/Saxpy.java samples/kernels/saxpy.cl

import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.Util.checkCLError;

import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.*;

public class Saxpy {
    static final int COUNT = 10_000;

    public static void main(String[] args) throws Exception {
        FloatBuffer x = BufferUtils.createFloatBuffer(COUNT);
        FloatBuffer y = BufferUtils.createFloatBuffer(COUNT);
        for (int i = 0; i < COUNT; i++) {
            x.put(i, i);
            y.put(i, 1);
        }

        CL.create();
        saxpy(Files.readString(Path.of(args[0])), 2, x, y);
        CL.destroy();

        for (int i = 0; i < COUNT; i++) {
            if (y.get(i) != 2 * i + 1) {
                throw new AssertionError("y[" + i + "] is " + y.get(i));
            }
        }
        System.out.println("All " + COUNT + " elements are right");
    }

    static void saxpy(String source, float a, FloatBuffer x, FloatBuffer y) throws Exception {
        CLPlatform platform = CLPlatform.getPlatforms().get(0);
        CLDevice device = platform.getDevices(CL_DEVICE_TYPE_DEFAULT).get(0);
        System.out.println(
            platform.getInfoString(CL_PLATFORM_NAME) + ": " + device.getInfoString(CL_DEVICE_NAME));
        CLContext context = CLContext.create(platform, List.of(device), null);
        CLCommandQueue queue = clCreateCommandQueue(context, device, 0, null);

        CLMem xBuffer = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, x, null);
        CLMem yBuffer = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, y, null);
        CLProgram program = clCreateProgramWithSource(context, source, null);
        checkCLError(clBuildProgram(program, device, "", null));
        CLKernel kernel = clCreateKernel(program, "saxpy", null);
        kernel.setArg(0, a).setArg(1, xBuffer).setArg(2, yBuffer).setArg(3, COUNT);

        PointerBuffer size = BufferUtils.createPointerBuffer(1).put(0, COUNT);
        checkCLError(clEnqueueNDRangeKernel(queue, kernel, 1, null, size, null, null, null));
        checkCLError(clEnqueueReadBuffer(queue, yBuffer, CL_TRUE, 0, y, null, null));

        clReleaseKernel(kernel);
        clReleaseProgram(program);
        clReleaseMemObject(yBuffer);
        clReleaseMemObject(xBuffer);
        clReleaseCommandQueue(queue);
        clReleaseContext(context);
    }
}
