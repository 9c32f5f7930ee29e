name: orders_example
