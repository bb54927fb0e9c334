use super::handle::Handle;
use super::worker::Dispatch;
#[derive(Default)]
pub struct Sabotage;
impl Sabotage {
    pub fn before_search(&self, _: &Handle, dispatch: Dispatch) -> Dispatch {
        dispatch
    }
}
