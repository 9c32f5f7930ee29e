name: bookshop
