//! Room for keys and values on the device that runs the model. A pass reads and writes it in place.

use std::ops::Range;
use std::ptr::{self, NonNull};

use anyhow::{Context, Result};
use aprd_api::Device;
use ort::memory::{AllocationDevice, Allocator, AllocatorType, MemoryInfo, MemoryType};
use ort::sys::ONNXTensorElementDataType::ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT as FLOAT;
use ort::value::DynValue;
use ort::{AsPointer, Error};

use super::runner::Runner;
use crate::graph::Shape;

/// Two planes for each layer, each as long as the longest sequence. Main memory is taken only as it is written.
pub struct Planes {
    /// Not a tensor, which would be filled with zeros. The host may not be able to read it.
    start: *mut f32,
    allocator: Allocator,
    shape: Shape,
}

// SAFETY: the block belongs to this value alone, and to no thread.
unsafe impl Send for Planes {}

impl Planes {
    pub fn new(runner: &Runner) -> Result<Self> {
        let allocator = match runner.device.device {
            Device::Cuda => {
                let memory =
                    MemoryInfo::new(AllocationDevice::CUDA, 0, AllocatorType::Device, MemoryType::Default)?;
                Allocator::new(&runner.session, memory)?
            }
            _ => Allocator::default(),
        };
        let shape @ Shape { layers, positions, groups, head_size, .. } = runner.shape;
        let start = allocator.alloc::<f32>(2 * layers * positions * groups * head_size)?.into_raw().cast();
        Ok(Self { start, allocator, shape })
    }

    /// A tensor over these positions of a plane.
    ///
    /// # Safety
    /// It must not outlive `self`, and may be read only where a pass has written.
    pub unsafe fn window(&self, plane: usize, range: Range<usize>) -> Result<DynValue> {
        let Shape { layers, positions, groups, head_size, .. } = self.shape;
        assert!(plane < 2 * layers && range.end <= positions);
        let (width, sizes) = (groups * head_size, [range.len(), groups, head_size].map(|size| size as i64));
        let data = self.start.wrapping_add((plane * positions + range.start) * width).cast();
        let (memory, bytes) = (self.allocator.memory_info().ptr(), range.len() * width * size_of::<f32>());
        let mut value = ptr::null_mut();
        // SAFETY: the range lies within the block. ort's own views cannot stand for an output.
        unsafe {
            let create = ort::api().CreateTensorWithDataAsOrtValue;
            Error::result_from_status(create(memory, data, bytes, sizes.as_ptr(), 3, FLOAT, &raw mut value))?;
            Ok(DynValue::from_ptr(NonNull::new(value).context("no tensor was made")?, Some(&self.allocator)))
        }
    }
}

impl Drop for Planes {
    fn drop(&mut self) {
        // SAFETY: the block came from this allocator.
        unsafe { self.allocator.free(self.start) };
    }
}
