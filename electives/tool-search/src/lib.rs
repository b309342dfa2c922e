//! tool-search
