//! Model files, tables and exports for classic neural networks.
