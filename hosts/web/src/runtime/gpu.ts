// The JavaScript half of internal/gpu/browser, which calls these methods by name.
import { encode } from "./commands.js";

/** Tells the engine of a validation error, or that the device is lost. */
export type Report = (message: string, lost: boolean) => void;

const wantedFeatures = ["subgroups", "timestamp-query"] as const;

/** The members of gpu.Limits, and the limits of WebGPU that they come from. */
const limitNames = {
  BufferSize: "maxStorageBufferBindingSize",
  UniformSize: "maxUniformBufferBindingSize",
  StorageBuffers: "maxStorageBuffersPerShaderStage",
  StorageAlignment: "minStorageBufferOffsetAlignment",
  UniformAlignment: "minUniformBufferOffsetAlignment",
  TextureSize: "maxTextureDimension2D",
  Workgroups: "maxComputeWorkgroupsPerDimension",
  WorkgroupSize: "maxComputeInvocationsPerWorkgroup",
  WorkgroupStorage: "maxComputeWorkgroupStorageSize",
} as const;

export class Device {
  #device: GPUDevice;
  #info: GPUAdapterInfo;
  #report: Report;
  #objects = new Map<number, unknown>();
  #textures = new WeakMap<GPUTextureView, GPUTexture>();
  #compiling = new Set<Promise<void>>();
  #inFlight: Promise<unknown>[] = [];
  #mappings = new Map<number, { size: number; done: Promise<unknown> }>();
  #context?: GPUCanvasContext;

  static async open(report: Report): Promise<Device> {
    const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
    if (!adapter) throw new Error("this browser offers no adapter");
    const names = [...Object.values(limitNames), "maxBufferSize", "maxComputeWorkgroupSizeX"] as const;
    const device = await adapter.requestDevice({
      requiredFeatures: wantedFeatures.filter((feature) => adapter.features.has(feature)),
      requiredLimits: Object.fromEntries(names.map((name) => [name, adapter.limits[name]])),
    });
    return new Device(device, adapter.info, report);
  }

  constructor(device: GPUDevice, info: GPUAdapterInfo, report: Report) {
    [this.#device, this.#info, this.#report] = [device, info, report];
    device.addEventListener("uncapturederror", (event) => report(event.error.message, false));
    void device.lost.then(({ message }) => report(message, true));
  }

  destroy(): void {
    this.#device.destroy();
  }

  /** Returns gpu.Info and gpu.Limits as JSON. */
  describe(): string {
    const { limits, features } = this.#device;
    const { vendor, architecture, description, isFallbackAdapter } = this.#info;
    return JSON.stringify({
      Info: { Name: `${vendor} ${architecture}`, Driver: description, Backend: "WebGPU", Software: isFallbackAdapter },
      Limits: {
        ...Object.fromEntries(Object.entries(limitNames).map(([name, source]) => [name, limits[source]])),
        BufferSize: Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize, 2 ** 31 - 4),
        Timestamps: features.has("timestamp-query"),
        Subgroups: features.has("subgroups"),
      },
    });
  }

  /** Makes an object from a descriptor in which {"$": handle} stands for another. It returns a message if that fails at once. */
  create(handle: number, method: "createView" | "createBuffer", json: string): string | undefined {
    const descriptor = JSON.parse(json, (_, value) => (value?.$ ? this.#objects.get(value.$) : value));
    try {
      const made: unknown = method === "createView" ? descriptor.texture.createView(descriptor) : this.#device[method](descriptor);
      this.#objects.set(handle, made);
      if (made instanceof GPUTextureView) this.#textures.set(made, descriptor.texture);
      if (made instanceof Promise) this.#awaitPipeline(handle, made);
    } catch (error) {
      return String(error);
    }
  }

  #awaitPipeline(handle: number, pipeline: Promise<unknown>): void {
    const done = pipeline
      .then((made) => void (this.#objects.has(handle) && this.#objects.set(handle, made)))
      .catch((error: Error) => this.#report(error.message, false))
      .finally(() => this.#compiling.delete(done));
    this.#compiling.add(done);
  }

  /** Makes a shader module, or else returns the compiler's first error. */
  async compile(handle: number, label: string, code: string): Promise<GPUCompilationMessage | undefined> {
    this.#device.pushErrorScope("validation");
    const module = this.#device.createShaderModule({ label, code });
    if (await this.#device.popErrorScope()) return (await module.getCompilationInfo()).messages.find(({ type }) => type === "error");
    this.#objects.set(handle, module);
  }

  release(handle: number): void {
    (this.#objects.get(handle) as Partial<GPUBuffer> | undefined)?.destroy?.();
    this.#objects.delete(handle);
    this.#mappings.delete(handle);
  }

  writeBuffer(buffer: number, offset: number, data: Uint8Array<ArrayBuffer>): void {
    this.#guard(() => this.#device.queue.writeBuffer(this.#buffer(buffer), offset, data));
  }

  writeTexture(handle: number, mipLevel: number, size: [number, number, number], bytesPerRow: number, data: Uint8Array<ArrayBuffer>): void {
    const texture = this.#objects.get(handle) as GPUTexture;
    this.#guard(() => this.#device.queue.writeTexture({ texture, mipLevel }, data, { bytesPerRow, rowsPerImage: size[1] }, size));
  }

  /** Submits a command buffer, and returns how many submissions the GPU has yet to finish. */
  submit(words: Uint32Array<ArrayBuffer>): number {
    this.#guard(() => {
      const encoder = this.#device.createCommandEncoder();
      encode(encoder, words, this.#objects);
      this.#device.queue.submit([encoder.finish()]);
    });
    const forget = () => void this.#inFlight.shift();
    return this.#inFlight.push(this.#device.queue.onSubmittedWorkDone().then(forget, forget));
  }

  /** An exception must not pass through Go's stack, and Go cannot be called back until it has returned. */
  #guard(work: () => void): void {
    try {
      work();
    } catch (error) {
      queueMicrotask(() => this.#report(String(error), false));
    }
  }

  /** Waits until every pipeline is ready, and at most this many submissions are unfinished. */
  async catchUp(most: number): Promise<void> {
    await Promise.all([...this.#compiling, ...this.#inFlight.slice(0, Math.max(this.#inFlight.length - most, 0))]);
  }

  #buffer = (handle: number) => this.#objects.get(handle) as GPUBuffer;

  map(handle: number, size: number): void {
    const mapping = this.#buffer(handle).mapAsync(GPUMapMode.READ, 0, size);
    // A mapping fails when the device is lost, and the news of that may come a moment later.
    const done = mapping.catch(() => Promise.race([this.#device.lost, new Promise((resolve) => setTimeout(resolve, 100))]));
    this.#mappings.set(handle, { size, done });
  }

  mapped = (handle: number) => this.#buffer(handle).mapState !== "pending";

  awaitMap = async (handle: number) => this.#mappings.get(handle)?.done;

  mappedRange(handle: number): Uint8Array | undefined {
    const buffer = this.#buffer(handle);
    return buffer.mapState === "mapped" ? new Uint8Array(buffer.getMappedRange(0, this.#mappings.get(handle)?.size)) : undefined;
  }

  unmap = (handle: number) => this.#buffer(handle).unmap();

  /** Returns the image of an RGBA8 texture view, which stays on the GPU. */
  present(view: number): ImageBitmap {
    const texture = this.#textures.get(this.#objects.get(view) as GPUTextureView) as GPUTexture;
    if (!this.#context) {
      this.#context = new OffscreenCanvas(texture.width, texture.height).getContext("webgpu") as GPUCanvasContext;
      const usage = GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT;
      this.#context.configure({ device: this.#device, format: "rgba8unorm", usage });
    }
    const canvas = this.#context.canvas as OffscreenCanvas;
    if (canvas.width !== texture.width || canvas.height !== texture.height) [canvas.width, canvas.height] = [texture.width, texture.height];
    const encoder = this.#device.createCommandEncoder();
    encoder.copyTextureToTexture({ texture }, { texture: this.#context.getCurrentTexture() }, [texture.width, texture.height]);
    this.#device.queue.submit([encoder.finish()]);
    return canvas.transferToImageBitmap();
  }
}
