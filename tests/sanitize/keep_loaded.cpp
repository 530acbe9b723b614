// The Vulkan loader unloads drivers and layers with the last instance. What their globals point to would then look
// leaked, and their frames would have no names to suppress. Sanitized programs therefore unload nothing.
extern "C" int dlclose(void* /*library*/) noexcept { return 0; }
